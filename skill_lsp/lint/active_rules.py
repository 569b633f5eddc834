"""The checks that a configuration leaves switched on, by when they run."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from skill_lsp.document.source import Document
from skill_lsp.lint.registry import RULES, is_on
from skill_lsp.lint.rule import CatalogCheck, FileCheck, Needs, SkillCheck, UnknownKeysCheck, ValueCheck
from skill_lsp.targets.schema import ValueKind
from skill_lsp.text.cues import Cues

Check = TypeVar("Check")
CuedCheck = TypeVar("CuedCheck", SkillCheck, FileCheck)


class FileChecks(NamedTuple):
    """Each by its rule's id."""

    of_skill: dict[str, SkillCheck]
    of_file: dict[str, FileCheck]


class ActiveRules:
    def __init__(self, levels: Mapping[str, str]) -> None:
        self._rules = [rule for rule in RULES.values() if is_on(rule.id, levels)]
        self.of_catalog = self._checks(CatalogCheck)
        self.of_unknown_keys = self._checks(UnknownKeysCheck)
        # By the syntax that they look into.
        self.of_value: dict[ValueKind, dict[str, ValueCheck]] = {}
        for rule_id, check in self._checks(ValueCheck).items():
            self.of_value.setdefault(check.syntax, {})[rule_id] = check
        self._all = FileChecks(self._checks(SkillCheck), self._checks(FileCheck))
        self._cues_of = {
            rule_id: _fewest_cues(check.needs) for checks in self._all for rule_id, check in checks.items()
        }
        self._cues = tuple(dict.fromkeys(cue for cues in self._cues_of.values() for cue in cues))
        self._cued_by = lru_cache(maxsize=1024)(self._select)

    def for_file(self, document: Document) -> FileChecks:
        """Those that could report something in the file."""
        return self._cued_by(tuple(filter(document.haystack.contains, self._cues)))

    def _select(self, found: Cues) -> FileChecks:
        return FileChecks(self._cued(self._all.of_skill, found), self._cued(self._all.of_file, found))

    def _cued(self, checks: dict[str, CuedCheck], found: Cues) -> dict[str, CuedCheck]:
        return {
            rule_id: check
            for rule_id, check in checks.items()
            if not check.needs or not self._cues_of[rule_id].isdisjoint(found)
        }

    def _checks(self, kind: type[Check]) -> dict[str, Check]:
        return {rule.id: rule.check for rule in self._rules if isinstance(rule.check, kind)}


def _fewest_cues(needs: Needs) -> set[bytes]:
    """Where `$` is a cue, there is no need to look for `$ARGUMENTS` too."""
    cues = {cue for pattern in needs for cue in pattern.cues}
    return {cue for cue in cues if not any(other in cue for other in cues - {cue})}


def active_rules(levels: Mapping[str, str]) -> ActiveRules:
    return _gather(tuple(levels.items()))


@cache
def _gather(levels: tuple[tuple[str, str], ...]) -> ActiveRules:
    return ActiveRules(dict(levels))
