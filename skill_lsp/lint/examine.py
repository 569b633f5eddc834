"""The first phase of a check: one skill by itself, giving a small result that can be pickled."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple, Protocol, TypeVar

from skill_lsp.document.source import Document
from skill_lsp.lint.active_rules import ActiveRules, FileChecks, active_rules
from skill_lsp.lint.analyses.unknown_keys import likely_readers, readers_by_keys, readers_of
from skill_lsp.lint.finding import Finding, FindingBuilder
from skill_lsp.lint.registry import Reported, reported
from skill_lsp.lint.rule import Subject
from skill_lsp.lint.suppression import Suppression, find_comments
from skill_lsp.resolver.load import is_meant_as_skill, load
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.catalog.entry import Summary
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.registry import TARGETS, audience_of
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import Problem
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE

Checked = TypeVar("Checked", contravariant=True)

# One more than the limit, to show that the limit was exceeded.
_CAP = MAX_FINDINGS_PER_FILE + 1


class _Check(Protocol[Checked]):
    @property
    def run(self) -> Callable[[Checked], Iterable[Problem]]: ...


class Report(NamedTuple):
    # Before suppression, which has to wait for the findings across files.
    findings: list[Finding]
    suppressions: list[Suppression]
    guesses: dict[str, str]
    # One for each assignment, guessed ones included. None where the file turned out to be no skill.
    summaries: list[Summary | None]


def examine(workspace: Workspace, file: SkillFile, drafts: Mapping[str, Document] | None = None) -> Report:
    """`drafts` has, by real path, texts to use in place of the skill's saved files."""
    document = (drafts and drafts.get(file.real)) or workspace.disk.read(file.path)
    package = Package(file.candidates, workspace.disk, drafts)
    guesses = workspace.guesses(file, document)
    rules = active_rules(file.settings.levels)
    checks = rules.for_file(document)
    builder = FindingBuilder(document, file.context.config, package.read)
    summaries: list[Summary | None] = []
    found: list[tuple[Assignment, Skill]] = []
    for assignment in workspace.assignments_with(file, guesses):
        if not is_meant_as_skill(assignment.candidate, document):
            summaries.append(None)
            continue
        skill = load(assignment.target, assignment.candidate, document, assignment.skill_set.env, package)
        skill.is_asked_for = file.is_explicit and len(file.assignments) < len(TARGETS)
        summaries.append(skill.summary())
        problems = reported(skill.problems[:_CAP]) if skill.problems else []
        if not skill.not_found:
            found.append((assignment, skill))
            # An agent that decodes the file in its own way has other text.
            own_checks = checks if skill.document is document else rules.for_file(skill.document)
            problems += _check_skill(skill, rules, own_checks, file)
        if assignment.skill_set.is_guessed:
            problems = [pair for pair in problems if not _is_for_another(skill, pair[1].fault.field)]
        if problems:
            builder.add_for(assignment, problems)
    if found and not document.unreadable:
        subject = Subject(file, document, [skill for _, skill in found])
        if problems := _run(checks.of_file, subject):
            for assignment, _ in found:
                builder.add_for(assignment, problems)
        _add_borrowed_fields(builder, found, rules)
    findings = builder.findings()
    comments = find_comments(document) if any(summaries) else []
    for path in dict.fromkeys(finding.path for finding in findings if finding.is_in_other_file):
        comments += [comment._replace(path=path) for comment in find_comments(package.read(path))]
    return Report(findings, comments, guesses, summaries)


def _run(checks: Mapping[str, _Check[Checked]], checked: Checked) -> list[Reported]:
    found = []
    for rule_id, check in checks.items():
        # Nearly every check finds nothing, and that case is cheapest this way.
        for first in (rest := iter(check.run(checked))):
            found += [(rule_id, problem) for problem in (first, *islice(rest, _CAP - 1))]
            break
    return found


def _check_skill(skill: Skill, rules: ActiveRules, checks: FileChecks, file: SkillFile) -> list[Reported]:
    if skill.header is None and skill.rejection:
        return []
    if allowed := file.settings.allowed_fields:
        skill.unknown = [unknown for unknown in skill.unknown if unknown.key.text not in allowed]
    problems = _check_values(skill, rules) if skill.field_values else []
    problems += _run(checks.of_skill(skill.target), skill)
    if skill.unknown:
        problems += _run(rules.of_unknown_keys, skill)
    return problems


def _check_values(skill: Skill, rules: ActiveRules) -> list[Reported]:
    problems = (
        (rule_id, problem.in_field(str(value.path[0])))
        for value in skill.field_values
        for kind in value.field.value_kinds
        for rule_id, check in rules.of_value.get(kind, {}).items()
        for problem in check.run(skill, value)
    )
    return list(islice(problems, _CAP))


def _is_for_another(skill: Skill, name: str | None) -> bool:
    """Whether a field is written in the form of another agent, which defines it differently."""
    if name is None or skill.header is None or name not in skill.header.entries:
        return False
    readers = readers_by_keys(skill.header, name)
    return bool(readers) and skill.target not in readers


def _add_borrowed_fields(
    builder: FindingBuilder, found: list[tuple[Assignment, Skill]], rules: ActiveRules
) -> None:
    """In a skill for any agent, one agent's field must still suit one of the agents that it may be for."""
    for _, skill in found:
        audience = audience_of(skill.target)
        if len(audience) == 1 or skill.header is None:
            continue
        for unknown in skill.unknown:
            name = unknown.key.text
            readers = likely_readers(skill.header, name) if readers_of(unknown) else []
            if readers and not any(other.target in readers for _, other in found):
                for reader, problems in _problems_with_field(readers, name, skill, rules).items():
                    builder.add(problems, reader, skill.candidate.path, is_guessed=True)


def _problems_with_field(
    readers: list[Target], name: str, skill: Skill, rules: ActiveRules
) -> dict[Target, list[Reported]]:
    """The first reader's problems with the field, and those of others who agree. Empty if one accepts it."""
    by_reader = {}
    for reader in readers:
        other = load(reader, as_loose(skill.candidate), skill.document, skill.env, skill.package)
        every_problem = [*reported(other.problems), *_check_values(other, rules)]
        problems = [(rule_id, problem) for rule_id, problem in every_problem if problem.fault.field == name]
        if all(problem.effect == "harmless" for _, problem in problems):
            return {}
        if reader.schema.properties[name].is_inert:
            problems = [(rule_id, problem._replace(effect="harmless")) for rule_id, problem in problems]
        by_reader[reader] = problems
    shared = {(problem.fault.cause, problem.fault.remedy) for _, problem in by_reader[readers[0]]}
    return {
        reader: [pair for pair in problems if (pair[1].fault.cause, pair[1].fault.remedy) in shared]
        for reader, problems in by_reader.items()
    }


def as_loose(candidate: Candidate) -> Candidate:
    """The file as if it were outside any root, so that any agent can load it."""
    return candidate._replace(root=candidate.root._replace(scope="loose"), resource_of=None)
