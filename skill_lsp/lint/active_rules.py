"""The checks that a configuration leaves switched on, by when they run."""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import TypeVar

from skill_lsp.document.source import Document
from skill_lsp.lint.registry import RULES, Reported, is_on
from skill_lsp.lint.resource_kinds import ResourceKind
from skill_lsp.lint.rule import (
    CatalogCheck,
    FileCheck,
    NameCheck,
    Needs,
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
CuedCheck = TypeVar("CuedCheck", SkillCheck, FileCheck, ResourceCheck)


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

    def __init__(self, checks: Mapping[str, SkillCheck | FileCheck | ResourceCheck]) -> None:
        self._rules_by_cue: dict[bytes, list[str]] = {}
        for rule_id, check in checks.items():
            for cue in _fewest_cues(check.needs):
                self._rules_by_cue.setdefault(cue, []).append(rule_id)
        self._search = CueSearch(self._rules_by_cue)

    def found_in(self, document: Document) -> frozenset[str]:
        found = self._search.found_in(document.haystack)
        return frozenset().union(*map(self._rules_by_cue.__getitem__, found))


class ActiveRules:
    def __init__(self, levels: Mapping[str, str]) -> None:
        self._rules = [rule for rule in RULES.values() if is_on(rule.id, levels)]
        self.of_catalog = self._checks(CatalogCheck)
        self.of_names = self._checks(NameCheck)
        self.of_unknown_keys = self._checks(UnknownKeysCheck)
        # By the kind of value that they check.
        self._of_value: dict[ValueKind, dict[str, ValueCheck]] = {}
        for rule_id, check in self._checks(ValueCheck).items():
            self._of_value.setdefault(check.syntax, {})[rule_id] = check
        self._of_skill, self._of_file = self._checks(SkillCheck), self._checks(FileCheck)
        self._starting_points = {
            rule_id: check.starts_from for rule_id, check in self._of_skill.items() if check.starts_from
        }
        self._of_resource: dict[ResourceKind, dict[str, ResourceCheck]] = {}
        for rule_id, of_resource in self._checks(ResourceCheck).items():
            for kind in of_resource.kinds:
                self._of_resource.setdefault(kind, {})[rule_id] = of_resource
        for rule_id, of_resource in self._of_resource.pop("skill", {}).items():
            self._of_file[rule_id] = _on_own_file(of_resource)
        self._cued = _CuedRules(self._of_skill | self._of_file)
        self._cued_in = cache(lambda kind: _CuedRules(self._of_resource[kind]))
        self._selection = lru_cache(maxsize=1024)(self._select)

    def for_file(self, document: Document) -> FileChecks:
        cued_rules = self._cued.found_in(document)
        idle = [
            rule_id
            for rule_id, find in self._starting_points.items()
            if rule_id in cued_rules and not document.derived(find)
        ]
        return self._selection(cued_rules.difference(idle))

    def check_values(self, skill: Skill) -> list[Reported]:
        problems = (
            (rule_id, problem.in_field(str(value.path[0])))
            for value in skill.field_values
            for kind in value.field.value_kinds
            for rule_id, check in self._of_value.get(kind, {}).items()
            for problem in check.run(skill, value)
        )
        return list(islice(problems, MAX_FINDINGS_PER_FILE + 1))

    def reads(self, kind: ResourceKind) -> bool:
        return kind in self._of_resource

    def for_resource(self, resource: Resource) -> dict[str, ResourceCheck]:
        if not self.reads(resource.kind):
            return {}
        cued_rules = resource.document.derived(self._cued_in(resource.kind).found_in)
        return _runnable(self._of_resource[resource.kind], cued_rules)

    def _select(self, cued_rules: frozenset[str]) -> FileChecks:
        return FileChecks(_runnable(self._of_skill, cued_rules), _runnable(self._of_file, cued_rules))

    def _checks(self, kind: type[Check]) -> dict[str, Check]:
        checks = ((rule.id, check) for rule in self._rules for check in (rule.check, rule.value_check))
        return {rule_id: check for rule_id, check in checks if isinstance(check, kind)}


def _on_own_file(check: ResourceCheck) -> FileCheck:
    return FileCheck(lambda subject: check.run(subject.as_resource), check.needs)


def _runnable(checks: dict[str, CuedCheck], cued_rules: frozenset[str]) -> dict[str, CuedCheck]:
    return {rule_id: check for rule_id, check in checks.items() if not check.needs or rule_id in cued_rules}


def _fewest_cues(needs: Needs) -> set[bytes]:
    """Where `$` is a cue, there is no need to look for `$ARGUMENTS` too."""
    cues = {cue for pattern in needs for cue in pattern.cues}
    return {cue for cue in cues if not any(other in cue for other in cues - {cue})}


def active_rules(levels: Mapping[str, str]) -> ActiveRules:
    return _gather(tuple(levels.items()))


@cache
def _gather(levels: tuple[tuple[str, str], ...]) -> ActiveRules:
    return ActiveRules(dict(levels))
