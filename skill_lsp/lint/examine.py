"""The first phase of a check: one skill by itself, giving a small result that can be pickled."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, TypeVar

from skill_lsp.document.source import Document
from skill_lsp.files.paths import name_of
from skill_lsp.lint.active_rules import ActiveRules, FileChecks, active_rules
from skill_lsp.lint.borrowed_fields import problems_with_borrowed_fields
from skill_lsp.lint.excuses import add_with_excuses
from skill_lsp.lint.finding import Finding, FindingBuilder, without_snippet
from skill_lsp.lint.registry import RULES, Reported, reported
from skill_lsp.lint.resources import check_resources
from skill_lsp.lint.rule import Referrer, Subject
from skill_lsp.lint.suppression import Suppression, find_comments
from skill_lsp.resolver.load import is_meant_as_skill, load
from skill_lsp.resolver.references.scope import scope_of_skill, scope_of_subagent
from skill_lsp.resolver.roles import Guess, is_chosen
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.catalog.entry import Summary
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import FaultKind, Problem
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE
from skill_lsp.text.records import NamedTuple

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
    builder = FindingBuilder(document, file.context.config, package.read)
    assignments = workspace.assignments_with(file, guesses)
    is_asked_for = file.is_explicit and len(file.assignments) < len(TARGETS)
    loaded: list[tuple[Assignment, Skill]] = []
    skills: list[Skill] = []
    summaries: list[Summary | None] = []
    for assignment in assignments:
        skill_set, candidate, _, role = assignment
        if not is_meant_as_skill(candidate, document):
            summaries.append(None)
            continue
        skill = load(skill_set.target, candidate, document, skill_set.env, package)
        skill.is_asked_for, skill.is_chosen, skill.for_all_targets = is_asked_for, is_chosen(role), skills
        loaded.append((assignment, skill))
        skills.append(skill)
        summary = skill.summary()
        summaries.append(summary.sharing(summaries[0]) if summaries and summaries[0] else summary)
    if loaded:
        _check_loaded(workspace, file, document, loaded, builder, drafts)
    # The skills refer to this list, and the cycle would keep them in memory.
    skills.clear()
    findings = builder.findings()
    comments = find_comments(document) if loaded else []
    for path in dict.fromkeys([finding.path for finding in findings if finding.is_in_other_file]):
        comments += [comment._replace(path=path) for comment in find_comments(package.read(path))]
    return Report(findings, comments, guesses, summaries)


def _check_loaded(
    workspace: Workspace,
    file: SkillFile,
    document: Document,
    loaded: list[tuple[Assignment, Skill]],
    builder: FindingBuilder,
    drafts: Mapping[str, Document] | None,
) -> None:
    rules = active_rules(file.settings.levels)
    checks = rules.for_file(document)
    is_sample = workspace.layout.is_sample(file.path)
    found: list[tuple[Assignment, Skill]] = []
    for assignment, skill in loaded:
        problems = reported(own[:_CAP]) if (own := skill.problems) else []
        if not skill.not_found:
            found.append((assignment, skill))
            # An agent that decodes the file in its own way has other text.
            own_checks = checks if skill.document is document else rules.for_file(skill.document)
            problems += _check_skill(skill, rules, own_checks, file)
            if skill.is_chosen and not skill.rejection and (scope := scope_of_skill(workspace, assignment)):
                problems += _run(rules.of_names, Referrer(skill.document, scope, skill))
        if problems:
            add_with_excuses(builder, skill, assignment.role, problems, is_sample=is_sample)
    if document.unreadable:
        return
    subject = Subject(file, document, [skill for _, skill in found or loaded])
    if problems := _run(checks.of_file, subject) + check_resources(subject, rules, drafts):
        chosen = [(assignment, skill) for assignment, skill in found if skill.is_chosen]
        for assignment, skill in chosen or found:
            add_with_excuses(builder, skill, assignment.role, problems, is_sample=is_sample)
        if not chosen:
            # Otherwise a `SKILL.md` that is never found would hide its whole folder from review.
            builder.add_for(loaded[0][0], [pair for pair in problems if RULES[pair[0]].is_about_risk])
    for _, skill in found:
        if skill.unknown and (problems := problems_with_borrowed_fields(skill, rules)):
            builder.add(problems, skill.target, skill.candidate.path, "guessed", is_sample=is_sample)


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
            for target in file.readers:
                is_vital = name_of(file.path) in target.vital_settings
                outcome = "refuse to start" if is_vital else "miss all of this file's settings"
                # The agent may still read a file that skill-lsp did not.
                is_malformed = fault.kind is FaultKind.MALFORMED_AGENT_CONFIG
                problem = fault.costing("alters", outcome if is_malformed else "")
                builder.add(reported([problem]), target, file.path)
        return Report(list(map(without_snippet, builder.findings())), find_comments(document), {}, [])
    from skill_lsp.lint.manifests import read_manifest

    reading, is_sample = read_manifest(workspace, file, drafts), layout.is_sample(file.path)
    for target, problem in reading.problems[:_CAP]:
        builder.add(reported([problem]), target, file.path, is_sample=is_sample)
    for hooks in reading.hooks:
        problems = active_rules(file.settings.levels).check_values(hooks)
        builder.add(problems, hooks.target, file.path, is_sample=is_sample)
    return Report(builder.findings(), find_comments(document), {}, [])


def _run(checks: Mapping[str, _Check[Checked]], checked: Checked) -> list[Reported]:
    found = []
    for rule_id, check in checks.items():
        room = _CAP
        for problem in check.run(checked):
            found.append((rule_id, problem))
            if not (room := room - 1):
                break
    return found


def _check_skill(skill: Skill, rules: ActiveRules, checks: FileChecks, file: SkillFile) -> list[Reported]:
    if skill.header is None and skill.rejection:
        return []
    if allowed := file.settings.allowed_fields:
        skill.unknown = [unknown for unknown in skill.unknown if unknown.key.text not in allowed]
    problems = rules.check_values(skill) if skill.field_values else []
    problems += _run(checks.of_skill(skill.target), skill)
    if skill.unknown:
        problems += _run(rules.of_unknown_keys, skill)
    return problems
