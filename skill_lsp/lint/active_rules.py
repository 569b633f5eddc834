"""The checks that a configuration leaves switched on, by when they run."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from skill_lsp.document.problem import Problem
from skill_lsp.document.source import Document
from skill_lsp.lint.rule import Subject
from skill_lsp.lint.rules import CHECKS, id_of, is_opt_in
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.entry import Entry
from skill_lsp.targets.skill import Marked, Skill

SkillCheck = Callable[[Skill], Iterable[Problem]]


class ActiveRules(NamedTuple):
    # By the `x-syntax` that they look into; "needs" is for values with `x-needs`.
    of_value: dict[str, list[Callable[[Skill, Marked], Iterable[Problem]]]]
    # Each with its test of whether the file concerns it at all, if it has one.
    of_skill: list[tuple[SkillCheck, Callable[[Document], object] | None]]
    of_file: list[Callable[[Subject], Iterable[Problem]]]
    of_catalog: list[Callable[[Catalog], Iterable[tuple[Entry, Problem]]]]


def is_on(rule_id: str, levels: Mapping[str, str]) -> bool:
    return levels.get(rule_id, "off" if rule_id in _OPT_IN else "on") != "off"


def active_rules(levels: Mapping[str, str]) -> ActiveRules:
    return _gather(tuple(levels.items()))


@cache
def _gather(levels: tuple[tuple[str, str], ...]) -> ActiveRules:
    rules = [rule for rule in CHECKS if is_on(id_of(rule), dict(levels))]

    def hooks(name: str) -> list[Any]:
        return [getattr(rule, name) for rule in rules if hasattr(rule, name)]

    of_value: dict[str, list[Any]] = {}
    for rule in rules:
        if hasattr(rule, "check_value"):
            of_value.setdefault(rule.SYNTAX, []).append(rule.check_value)
    of_skill = [
        (rule.check_skill, getattr(rule, "concerns", None)) for rule in rules if hasattr(rule, "check_skill")
    ]
    return ActiveRules(of_value, of_skill, hooks("check_file"), hooks("check_catalog"))


_OPT_IN = frozenset(id_of(rule) for rule in CHECKS if is_opt_in(rule))
