"""The first phase of a check: one file by itself, giving a small result that can be pickled."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.lint.active_rules import ActiveRules, SkillCheck, active_rules
from skill_lsp.lint.analyses.unknown_keys import likely_readers, readers_by_keys, readers_of
from skill_lsp.lint.finding import Finding, Verdict, merge
from skill_lsp.lint.rule import Subject
from skill_lsp.lint.suppression import Suppression, find_suppressions
from skill_lsp.resolver.load import is_meant_as_skill, load
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.roots import Candidate
from skill_lsp.targets.skill import Skill, Summary
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import Problem
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE

# One past the limit, so that it is known to have been passed.
_CAP = MAX_FINDINGS_PER_FILE + 1


class Report(NamedTuple):
    # Before suppression, which has to wait for the findings across files.
    findings: list[Finding]
    suppressions: list[Suppression]
    guesses: dict[str, str]
    # One for each assignment, guessed ones included. None where the file turned out to be no skill.
    summaries: list[Summary | None]


def examine(workspace: Workspace, file: SkillFile, document: Document | None = None) -> Report:
    document = document or workspace.disk.read(file.path)
    guesses = workspace.guesses(file, document)
    rules = active_rules(file.settings.levels)
    checks = rules.for_file(document)
    is_asked_for = file.is_explicit and len(file.assignments) < len(TARGETS)
    verdicts: list[Verdict] = []
    summaries: list[Summary | None] = []
    found: list[tuple[Assignment, Skill]] = []
    for assignment in workspace.assignments_with(file, guesses):
        if not is_meant_as_skill(assignment.candidate, document):
            summaries.append(None)
            continue
        skill = assignment.skill_set.load(assignment.candidate, document)
        skill.is_asked_for = is_asked_for
        summaries.append(skill.summary())
        problems = skill.problems[:_CAP]
        if not skill.overlooked:
            found.append((assignment, skill))
            problems += _own_problems(skill, rules, checks.of_skill, file)
        if assignment.skill_set.is_guessed:
            others = {name for name in {p.field for p in problems} if _is_for_another(skill, name)}
            problems = [problem for problem in problems if problem.field not in others]
        if problems:
            verdicts += [verdict_at(problem, assignment) for problem in problems]
    if found and not document.unreadable:
        subject = Subject(file, document, [skill for _, skill in found])
        for check in checks.of_file:
            verdicts += [
                verdict_at(problem, assignment)
                for problem in islice(check(subject), _CAP)
                for assignment, _ in found
            ]
        verdicts += _borrowed_verdicts(found, rules)
    findings = _findings(workspace, verdicts, document, file) if verdicts else []
    return Report(findings, find_suppressions(document) if any(summaries) else [], guesses, summaries)


def verdict_at(problem: Problem, assignment: Assignment) -> Verdict:
    return Verdict(problem, assignment.target, assignment.candidate.path, assignment.skill_set.is_guessed)


def _capped(problems: Iterable[Problem]) -> list[Problem]:
    return list(islice(problems, _CAP))


def _own_problems(
    skill: Skill, rules: ActiveRules, checks: list[SkillCheck], file: SkillFile
) -> list[Problem]:
    if skill.header is None and skill.rejection:
        return []
    if allowed := file.settings.allowed_fields:
        skill.unknown = [unknown for unknown in skill.unknown if unknown.key.text not in allowed]
    problems = _capped(_value_problems(skill, rules)) if skill.field_values else []
    for check in checks + rules.of_unknown_keys if skill.unknown else checks:
        problems += islice(check(skill), _CAP)
    return problems


def _value_problems(skill: Skill, rules: ActiveRules) -> Iterator[Problem]:
    for field_value in skill.field_values:
        for syntax in (field_value.field.get("x-syntax"), field_value.field.get("x-needs") and "needs"):
            for check in rules.of_value.get(syntax, ()):
                yield from (
                    problem._replace(field=str(field_value.path[0])) for problem in check(skill, field_value)
                )


def _is_for_another(skill: Skill, name: str | None) -> bool:
    """Whether a field is written in the form of another agent, which defines it differently."""
    if name is None or skill.header is None or name not in skill.header.entries:
        return False
    readers = readers_by_keys(skill.header, name)
    return bool(readers) and skill.target not in readers


def _borrowed_verdicts(found: list[tuple[Assignment, Skill]], rules: ActiveRules) -> Iterator[Verdict]:
    """Under the specification, another agent's field must still suit one of the agents that it may be for."""
    for assignment, skill in found:
        if not skill.target.is_specification or skill.header is None:
            continue
        for unknown in skill.unknown:
            name = unknown.key.text
            readers = likely_readers(skill.header, name) if readers_of(unknown) else []
            if readers and not any(other.target in readers for _, other in found):
                yield from _objections(readers, name, assignment, skill, rules)


def _objections(
    readers: list[Target], name: str, assignment: Assignment, skill: Skill, rules: ActiveRules
) -> list[Verdict]:
    """What the first reader holds against the field, and the others who agree. Nothing if one accepts it."""
    objections = []
    for reader in readers:
        other = load(reader, as_loose(assignment.candidate), skill.document, skill.env)
        problems = [p for p in [*other.problems, *_capped(_value_problems(other, rules))] if p.field == name]
        if all(problem.effect == "harmless" for problem in problems):
            return []
        if reader.schema.properties[name].is_inert:
            problems = [problem._replace(effect="harmless") for problem in problems]
        objections += [Verdict(problem, reader, assignment.candidate.path, True) for problem in problems]
    said = {(v.problem.cause, v.problem.remedy) for v in objections if v.target is readers[0]}
    return [verdict for verdict in objections if (verdict.problem.cause, verdict.problem.remedy) in said]


def as_loose(candidate: Candidate) -> Candidate:
    """The file as any agent would take it, wherever it lies."""
    return candidate._replace(root=candidate.root._replace(scope="loose"), material_of=None)


def _findings(
    workspace: Workspace, verdicts: list[Verdict], document: Document, file: SkillFile
) -> list[Finding]:
    by_path: dict[str | None, list[Verdict]] = {}
    for verdict in verdicts:
        by_path.setdefault(verdict.problem.path, []).append(verdict)
    disk, findings = workspace.disk, []
    for path, group in by_path.items():
        source = (document.companions.get(disk.real(path)) or disk.read(path)) if path else document
        findings += merge(group, source, file.settings.levels)
    return findings
