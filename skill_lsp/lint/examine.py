"""The first phase of a check: one skill by itself, giving a small result that can be pickled."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple, Protocol, TypeVar

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.source import Document
from skill_lsp.lint.active_rules import ActiveRules, FileChecks, active_rules
from skill_lsp.lint.analyses.unknown_keys import likely_readers, readers_of
from skill_lsp.lint.finding import Finding, FindingBuilder, without_snippet
from skill_lsp.lint.registry import RULES, Reported, reported
from skill_lsp.lint.resources import check_resources
from skill_lsp.lint.rule import Referrer, Subject
from skill_lsp.lint.suppression import Suppression, find_comments
from skill_lsp.resolver.load import is_meant_as_skill, load
from skill_lsp.resolver.references.scope import scope_of_skill, scope_of_subagent
from skill_lsp.resolver.roles import Guess
from skill_lsp.resolver.samples import is_sub_skill
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.catalog.entry import Summary
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import STANDARD, TARGETS, audience_of, readers_by_keys
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import Effect, FaultKind, Problem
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
    guesses: dict[str, Guess]
    # One for each assignment, chosen or not. None where the file turned out to be no skill.
    summaries: list[Summary | None]


def examine(workspace: Workspace, file: SkillFile, drafts: Mapping[str, Document] | None = None) -> Report:
    """`drafts` has, by real path, texts to use in place of the skill's saved files."""
    if file.subagent_of:
        return _examine_subagent(workspace, file, drafts)
    if file.readers:
        return _examine_config(workspace, file, drafts)
    document = (drafts and drafts.get(file.real)) or workspace.disk.read(file.path)
    package = Package(file.candidates, workspace.disk, drafts)
    guesses = workspace.guesses(file, document)
    rules = active_rules(file.settings.levels)
    checks = rules.for_file(document)
    builder = FindingBuilder(document, file.context.config, package.read)
    assignments = workspace.assignments_with(file, guesses)
    loaded = [
        (
            assignment,
            load(assignment.target, assignment.candidate, document, assignment.skill_set.env, package),
        )
        for assignment in assignments
        if is_meant_as_skill(assignment.candidate, document)
    ]
    skills = [skill for _, skill in loaded]
    for assignment, skill in loaded:
        skill.is_asked_for = file.is_explicit and len(file.assignments) < len(TARGETS)
        skill.is_chosen, skill.for_all_targets = assignment.is_chosen, skills
    by_set = {assignment.skill_set: skill.summary() for assignment, skill in loaded}
    summaries = [by_set.get(assignment.skill_set) for assignment in assignments]
    is_sample = workspace.layout.is_sample(file.path)
    found: list[tuple[Assignment, Skill]] = []
    for assignment, skill in loaded:
        problems = reported(skill.problems[:_CAP]) if skill.problems else []
        if not skill.not_found:
            found.append((assignment, skill))
            # An agent that decodes the file in its own way has other text.
            own_checks = checks if skill.document is document else rules.for_file(skill.document)
            problems += _check_skill(skill, rules, own_checks, file)
            if (
                assignment.is_chosen
                and not skill.rejection
                and (scope := scope_of_skill(workspace, assignment))
            ):
                problems += _run(rules.of_names, Referrer(skill.document, scope, skill))
        if problems:
            _add(builder, assignment, skill, problems, is_sample=is_sample)
    if loaded and not document.unreadable:
        subject = Subject(file, document, [skill for _, skill in found or loaded])
        problems = _run(checks.of_file, subject) + check_resources(subject, rules, drafts)
        chosen = [(assignment, skill) for assignment, skill in found if assignment.is_chosen]
        if problems:
            for assignment, skill in chosen or found:
                _add(builder, assignment, skill, problems, is_sample=is_sample)
        if not chosen:
            # Otherwise a `SKILL.md` that is never found would hide its whole folder from review.
            builder.add_for(loaded[0][0], [pair for pair in problems if RULES[pair[0]].is_about_risk])
        for assignment, skill in found:
            if skill.unknown and (problems := _problems_with_borrowed_fields(skill, rules)):
                builder.add_for(assignment._replace(role="guessed"), problems, is_sample=is_sample)
    # The skills refer to this list, and the cycle would keep them in memory.
    skills.clear()
    findings = builder.findings()
    comments = find_comments(document) if any(summaries) else []
    for path in dict.fromkeys(finding.path for finding in findings if finding.is_in_other_file):
        comments += [comment._replace(path=path) for comment in find_comments(package.read(path))]
    return Report(findings, comments, guesses, summaries)


def _add(
    builder: FindingBuilder,
    assignment: Assignment,
    skill: Skill,
    problems: list[Reported],
    *,
    is_sample: bool,
) -> None:
    if assignment.role != "chosen":
        problems = [pair for pair in problems if not _is_for_another(skill, pair[1].fault.field)]
    if skill.target is STANDARD and not skill.is_asked_for:
        problems = [(rule_id, _excusing_tool_settings(skill, problem)) for rule_id, problem in problems]
    if skill.candidate.resource_of or _is_page_of_another(skill):
        # Another skill's example or page was not meant to load, so it matters only where it does.
        is_sample = skill.rejection is not None
        is_loaded_by_agent = skill.target is STANDARD and not all(s.rejection for s in skill.for_all_targets)
        if is_sample and (not assignment.is_chosen or (skill.not_found and is_loaded_by_agent)):
            return
    if isinstance(skill.target, Installer) and skill.target.needs_all_to_pass and not skill.not_found:
        is_sample = False
    is_judging = assignment.role == "judging"
    commands = [token for token in skill.tokens if token.kind == "shell"] if is_judging else []
    builder.add_for(assignment, problems, commands=commands, is_sample=is_sample)


def _is_page_of_another(skill: Skill) -> bool:
    has_no_header = not skill.candidate.is_flat and skill.document.split(OWN_LINES) is None
    return has_no_header and is_sub_skill(skill.candidate, skill.env.project, skill.env.disk)


def _excusing_tool_settings(skill: Skill, problem: Problem) -> Problem:
    """Some tools want a map of their settings under `metadata`, so the author cannot make it text."""
    fault, header = problem.fault, skill.header
    if header and fault.kind is FaultKind.WRONG_TYPE and fault.field == "metadata":
        for key, value in header.entries_of(header.entries["metadata"][1]).values():
            if value.kind == "map" and fault.span.start in (header.span(key).start, header.span(value).start):
                remedy = "The specification allows only text here, but a tool may need this."
                return fault._replace(remedy=remedy, fix=None).costing("harmless")
    return problem


def _examine_subagent(workspace: Workspace, file: SkillFile, drafts: Mapping[str, Document] | None) -> Report:
    """Only the skills that it names are checked."""
    document = (drafts and drafts.get(file.real)) or workspace.disk.read(file.path)
    builder = FindingBuilder(document, file.context.config, workspace.disk.read)
    if scope := scope_of_subagent(workspace, file):
        problems = _run(active_rules(file.settings.levels).of_names, Referrer(document, scope))
        builder.add(problems, file.readers[0], file.path, is_sample=workspace.layout.is_sample(file.path))
    return Report(builder.findings(), find_comments(document), {}, [])


def _examine_config(workspace: Workspace, file: SkillFile, drafts: Mapping[str, Document] | None) -> Report:
    """A manifest, or an agent's settings."""
    layout = workspace.layout
    document = (drafts and drafts.get(file.real)) or layout.agent_configs.document(file.path)
    builder = FindingBuilder(document, file.context.config, Package((), workspace.disk, drafts).read)
    if file.is_settings:
        for fault in layout.agent_configs.faults_in(file.path, document):
            # The agent may still read a file that skill-lsp did not.
            is_malformed = fault.kind is FaultKind.MALFORMED_AGENT_CONFIG
            problem = fault.costing("alters", "miss all of this file's settings" if is_malformed else "")
            for target in file.readers:
                builder.add(reported([problem]), target, file.path)
        return Report(list(map(without_snippet, builder.findings())), find_comments(document), {}, [])
    from skill_lsp.lint.manifests import read_manifest

    reading, is_sample = read_manifest(workspace, file, drafts), layout.is_sample(file.path)
    for target, problem in reading.problems[:_CAP]:
        builder.add(reported([problem]), target, file.path, is_sample=is_sample)
    for hooks in reading.hooks:
        problems = _check_values(hooks, active_rules(file.settings.levels))
        builder.add(problems, hooks.target, file.path, is_sample=is_sample)
    return Report(builder.findings(), find_comments(document), {}, [])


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
    if name in STANDARD.schema.properties:
        # Several agents can each have keys in one `metadata`.
        return False
    readers = readers_by_keys(skill.header, name)
    return bool(readers) and skill.target not in readers


def _problems_with_borrowed_fields(skill: Skill, rules: ActiveRules) -> list[Reported]:
    """In a skill for any agent, a common agent's field must still suit one of the agents that read it."""
    if len(audience_of(skill.target)) == 1 or skill.header is None:
        return []
    problems = []
    for unknown in skill.unknown:
        name = unknown.key.text
        readers = likely_readers(skill.header, name) if readers_of(unknown) else []
        common = [reader for reader in readers if reader.judges_libraries]
        if common and not any(other.target in readers for other in skill.for_all_targets):
            by_reader = {reader: _problems_with_field(reader, name, skill, rules) for reader in readers}
            if all(by_reader.values()):
                problems += by_reader[common[0]]
    return problems


def _problems_with_field(reader: Target, name: str, skill: Skill, rules: ActiveRules) -> list[Reported]:
    """They are warnings at most, since the reader is not one of the skill's targets."""
    other = load(reader, as_loose(skill.candidate), skill.document, skill.env, skill.package)
    effect: Effect = "harmless" if reader.schema.properties[name].is_inert else "alters"
    return [
        (rule_id, problem._replace(effect=effect))
        for rule_id, problem in [*reported(other.problems), *_check_values(other, rules)]
        if problem.fault.field == name and problem.effect != "harmless"
    ]


def as_loose(candidate: Candidate) -> Candidate:
    """The file as if it were outside any root, so that any agent can load it."""
    return candidate._replace(root=candidate.root._replace(scope="loose"), resource_of=None)
