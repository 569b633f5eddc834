"""The checks that a configuration leaves switched on, by when they run."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from types import ModuleType
from typing import Any, NamedTuple

from skill_lsp.document.search import present
from skill_lsp.document.source import Document
from skill_lsp.lint.rule import Subject
from skill_lsp.lint.rules import CHECKS, id_of, is_opt_in
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.entry import Entry
from skill_lsp.targets.skill import FieldValue, Skill
from skill_lsp.text.faults import Problem

SkillCheck = Callable[[Skill], Iterable[Problem]]

_OPT_IN = frozenset(id_of(rule) for rule in CHECKS if is_opt_in(rule))


class FileChecks(NamedTuple):
    of_skill: list[SkillCheck]
    of_file: list[Callable[[Subject], Iterable[Problem]]]


class ActiveRules:
    def __init__(self, levels: Mapping[str, str]) -> None:
        self._rules = rules = [rule for rule in CHECKS if is_on(id_of(rule), levels)]
        # By the `x-syntax` that they look into; "needs" is for values with `x-needs`.
        self.of_value: dict[str, list[Callable[[Skill, FieldValue], Iterable[Problem]]]] = {}
        for rule in rules:
            if hasattr(rule, "check_value"):
                self.of_value.setdefault(rule.SYNTAX, []).append(rule.check_value)
        self.of_catalog: list[Callable[[Catalog], Iterable[tuple[Entry, Problem]]]] = _hooks(
            rules, "check_catalog"
        )
        self.of_unknown_keys: list[SkillCheck] = _hooks(rules, "check_unknown_keys")
        self._cues = tuple(dict.fromkeys(cue for rule in rules for cue in getattr(rule, "CUES", ())))
        self._cued_by = lru_cache(maxsize=1024)(self._select)

    def for_file(self, document: Document) -> FileChecks:
        return self._cued_by(tuple(present(document, self._cues)))

    def _select(self, found: tuple[str | bytes, ...]) -> FileChecks:
        cued = [
            rule for rule in self._rules if not hasattr(rule, "CUES") or not set(rule.CUES).isdisjoint(found)
        ]
        return FileChecks(_hooks(cued, "check_skill"), _hooks(cued, "check_file"))


def is_on(rule_id: str, levels: Mapping[str, str]) -> bool:
    return levels.get(rule_id, "off" if rule_id in _OPT_IN else "on") != "off"


def active_rules(levels: Mapping[str, str]) -> ActiveRules:
    return _gather(tuple(levels.items()))


@cache
def _gather(levels: tuple[tuple[str, str], ...]) -> ActiveRules:
    return ActiveRules(dict(levels))


def _hooks(rules: list[ModuleType], name: str) -> list[Any]:
    return [getattr(rule, name) for rule in rules if hasattr(rule, name)]
