"""The cases in which one target's problem with a skill counts for less than usual, or not at all."""

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.tokens import SHELL_START, Token
from skill_lsp.lint.finding import FindingBuilder
from skill_lsp.lint.registry import Reported
from skill_lsp.resolver.roles import Role
from skill_lsp.resolver.samples import is_sub_skill
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import STANDARD, readers_by_keys
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import FaultKind, Problem


def add_with_excuses(
    builder: FindingBuilder, skill: Skill, role: Role, problems: list[Reported], *, is_sample: bool
) -> None:
    target = skill.target
    if role != "chosen":
        problems = [pair for pair in problems if not _is_for_another(skill, pair[1].fault.field)]
    if target is STANDARD and not skill.is_asked_for:
        problems = [(rule_id, _excusing_tool_settings(skill, problem)) for rule_id, problem in problems]
    if skill.candidate.resource_of or (not skill.document.shared_header and _is_page_of_another(skill)):
        # Another skill's example or page was not meant to load, so it matters only where it does.
        is_sample = skill.rejection is not None
        is_loaded_by_agent = target is STANDARD and not all(s.rejection for s in skill.for_all_targets)
        if is_sample and (not skill.is_chosen or (skill.not_found and is_loaded_by_agent)):
            return
    if is_sample and isinstance(target, Installer) and target.needs_all_to_pass and not skill.not_found:
        is_sample = False
    commands = _inline_shell(skill) if role == "judging" else []
    builder.add(problems, target, skill.candidate.path, role, commands=commands, is_sample=is_sample)


def _inline_shell(skill: Skill) -> list[Token]:
    return skill.inline_commands if SHELL_START.may_match(skill.document.haystack) else []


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


def _is_for_another(skill: Skill, name: str | None) -> bool:
    """Whether a field is written in the form of another agent, which defines it differently."""
    if name is None or skill.header is None or name not in skill.header.entries:
        return False
    if name in STANDARD.schema.properties:
        # Several agents can each have keys in one `metadata`.
        return False
    readers = readers_by_keys(skill.header, name)
    return bool(readers) and skill.target not in readers
