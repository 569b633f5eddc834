"""The checks that a configuration leaves switched on, by when they run."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from skill_lsp.document.search import present
from skill_lsp.document.source import Document
from skill_lsp.lint.registry import RULES, is_on
from skill_lsp.lint.rule import CatalogCheck, FileCheck, SkillCheck, UnknownKeysCheck, ValueCheck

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
        self.of_value: dict[str, dict[str, ValueCheck]] = {}
        for rule_id, check in self._checks(ValueCheck).items():
            self.of_value.setdefault(check.syntax, {})[rule_id] = check
        self._all = FileChecks(self._checks(SkillCheck), self._checks(FileCheck))
        cue_lists = [check.cues or () for checks in self._all for check in checks.values()]
        self._cues = tuple(dict.fromkeys(cue for cues in cue_lists for cue in cues))
        self._cued_by = lru_cache(maxsize=1024)(self._select)

    def for_file(self, document: Document) -> FileChecks:
        """Those that could report something in the file."""
        return self._cued_by(tuple(present(document, self._cues)))

    def _select(self, found: tuple[str | bytes, ...]) -> FileChecks:
        return FileChecks(_cued(self._all.of_skill, found), _cued(self._all.of_file, found))

    def _checks(self, kind: type[Check]) -> dict[str, Check]:
        return {rule.id: rule.check for rule in self._rules if isinstance(rule.check, kind)}


def _cued(checks: dict[str, CuedCheck], found: Iterable[str | bytes]) -> dict[str, CuedCheck]:
    return {
        rule_id: check
        for rule_id, check in checks.items()
        if check.cues is None or not set(check.cues).isdisjoint(found)
    }


def active_rules(levels: Mapping[str, str]) -> ActiveRules:
    return _gather(tuple(levels.items()))


@cache
def _gather(levels: tuple[tuple[str, str], ...]) -> ActiveRules:
    return ActiveRules(dict(levels))
