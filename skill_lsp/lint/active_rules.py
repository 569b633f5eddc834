"""The checks that a configuration leaves switched on, by when they run. Each is imported when it is due."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import islice
from typing import TypeVar

from skill_lsp.document.source import Document
from skill_lsp.lint.registry import RULES, IndexedRule, Reported, definition_of, is_on
from skill_lsp.lint.resource_kinds import ResourceKind
from skill_lsp.lint.rule import (
    CatalogCheck,
    FileCheck,
    NameCheck,
    Resource,
    ResourceCheck,
    SkillCheck,
    UnknownKeysCheck,
    ValueCheck,
)
from skill_lsp.targets.schema import ValueKind
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.cues import CueSearch
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE

Check = TypeVar("Check")


class FileChecks:
    """The checks that could report something in a file, each by its rule's id."""

    def __init__(self, of_skill: dict[str, SkillCheck], of_file: dict[str, FileCheck]) -> None:
        self.of_file = of_file
        self._of_skill = of_skill
        self._by_target: dict[Target, dict[str, SkillCheck]] = {}

    def of_skill(self, target: Target) -> dict[str, SkillCheck]:
        if target not in self._by_target:
            checks = self._of_skill.items()
            self._by_target[target] = {
                rule_id: check for rule_id, check in checks if check.applies_to(target)
            }
        return self._by_target[target]


class _CuedRules:
    """Finds the rules that have one of their cues in a file."""

    def __init__(self, rules: Sequence[IndexedRule]) -> None:
        self._rules = rules
        self._rules_by_cue: dict[bytes, list[str]] = {}
        for rule in rules:
            for cue in rule.cues:
                self._rules_by_cue.setdefault(cue, []).append(rule.id)
        self._search = CueSearch(self._rules_by_cue)

    def found_in(self, document: Document) -> frozenset[str]:
        found = self._search.found_in(document.haystack)
        return frozenset().union(*map(self._rules_by_cue.__getitem__, found))

    def runnable(self, cued_rules: frozenset[str]) -> list[IndexedRule]:
        return [rule for rule in self._rules if not rule.cues or rule.id in cued_rules]


class ActiveRules:
    def __init__(self, levels: Mapping[str, str]) -> None:
        self._rules = [rule for rule in RULES.values() if is_on(rule.id, levels)]
        self._of_resource: dict[ResourceKind, list[IndexedRule]] = {}
        for rule in self._rules:
            for kind in rule.resource_kinds:
                self._of_resource.setdefault(kind, []).append(rule)
        of_own_file = [
            rule for rule in self._rules if rule.check in (SkillCheck.__name__, FileCheck.__name__)
        ]
        self._cued = _CuedRules(of_own_file + self._of_resource.pop("skill", []))
        self._cued_in = cache(lambda kind: _CuedRules(self._of_resource[kind]))
        self._of_value = cache(self._select_for_value)
        self._of_file = lru_cache(maxsize=1024)(self._select_for_file)
        self._of_other_file = lru_cache(maxsize=1024)(self._select_for_resource)

    @cached_property
    def of_catalog(self) -> dict[str, CatalogCheck]:
        return _checks(CatalogCheck, self._rules)

    @cached_property
    def of_names(self) -> dict[str, NameCheck]:
        return _checks(NameCheck, self._rules)

    @cached_property
    def of_unknown_keys(self) -> dict[str, UnknownKeysCheck]:
        return _checks(UnknownKeysCheck, self._rules)

    def for_file(self, document: Document) -> FileChecks:
        cued_rules = self._cued.found_in(document)
        with_nothing_to_check = [
            rule_id
            for rule_id in cued_rules
            if isinstance(check := definition_of(rule_id).check, SkillCheck)
            and check.starts_from
            and not document.derived(check.starts_from)
        ]
        return self._of_file(cued_rules.difference(with_nothing_to_check))

    def check_values(self, skill: Skill) -> list[Reported]:
        problems = (
            (rule_id, problem.in_field(str(value.path[0])))
            for value in skill.field_values
            for kind in value.field.value_kinds
            for rule_id, check in self._of_value(kind).items()
            for problem in check.run(skill, value)
        )
        return list(islice(problems, MAX_FINDINGS_PER_FILE + 1))

    def reads(self, kind: ResourceKind) -> bool:
        return kind in self._of_resource

    def for_resource(self, resource: Resource) -> dict[str, ResourceCheck]:
        if not self.reads(resource.kind):
            return {}
        cued_rules = resource.document.derived(self._cued_in(resource.kind).found_in)
        return self._of_other_file(resource.kind, cued_rules)

    def _select_for_file(self, cued_rules: frozenset[str]) -> FileChecks:
        rules = self._cued.runnable(cued_rules)
        on_own_file = {
            rule_id: _on_own_file(check) for rule_id, check in _checks(ResourceCheck, rules).items()
        }
        return FileChecks(_checks(SkillCheck, rules), _checks(FileCheck, rules) | on_own_file)

    def _select_for_resource(
        self, kind: ResourceKind, cued_rules: frozenset[str]
    ) -> dict[str, ResourceCheck]:
        return _checks(ResourceCheck, self._cued_in(kind).runnable(cued_rules))

    def _select_for_value(self, kind: ValueKind) -> dict[str, ValueCheck]:
        rules = (definition_of(rule.id) for rule in self._rules if rule.value_kind == kind)
        checks = ((rule.id, rule.value_check or rule.check) for rule in rules)
        return {rule_id: check for rule_id, check in checks if isinstance(check, ValueCheck)}


def _checks(kind: type[Check], rules: Iterable[IndexedRule]) -> dict[str, Check]:
    checks = ((rule.id, definition_of(rule.id).check) for rule in rules if rule.check == kind.__name__)
    return {rule_id: check for rule_id, check in checks if isinstance(check, kind)}


def _on_own_file(check: ResourceCheck) -> FileCheck:
    return FileCheck(lambda subject: check.run(subject.as_resource))


def active_rules(levels: Mapping[str, str]) -> ActiveRules:
    return _gather(tuple(levels.items()))


@cache
def _gather(levels: tuple[tuple[str, str], ...]) -> ActiveRules:
    return ActiveRules(dict(levels))
