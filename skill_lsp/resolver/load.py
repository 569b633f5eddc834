"""Loads one file as one target would. Nothing else decides whether a skill loads."""

import re

from skill_lsp.document.frontmatter.fences import (
    OWN_LINES,
    Split,
    explain_early_close,
    explain_no_header,
    opening_text,
)
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import any_of
from skill_lsp.document.yaml.dialects.dialect import YAML_1_2, duplicate_key
from skill_lsp.document.yaml.header import Header
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate, inside_another
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.decode import Decoded
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Excerpt, Span
from skill_lsp.text.faults import FILE_START, SKIPS, Effect, Fault, FaultKind, Problem
from skill_lsp.text.limits import MAX_YAML_LENGTH
from skill_lsp.text.units import over_limit

# The fields, or why the frontmatter cannot be read.
Attempt = Decoded | list[Fault]

_LOSES_FIELDS = "load this skill with none of its fields"


def is_meant_as_skill(candidate: Candidate, document: Document) -> bool:
    if not candidate.is_doubtful:
        return True
    header = document.frontmatter
    return header is not None and {"name", "description"} <= header.entries.keys()


def load(
    target: Target, candidate: Candidate, document: Document, env: Environment, package: Package | None = None
) -> Skill:
    skill = Skill(target, candidate, target.reread(document), env, package or Package(candidate, env.disk))
    if candidate.material_of and not target.loads_material:
        skill.overlooked = inside_another(candidate, candidate.material_of, env.disk)
    elif candidate.root.scope != "loose":
        skill.overlooked = target.overlooks(candidate, env)
    if _has_text(skill) and _read_frontmatter(skill):
        target.identify(skill)
    if skill.overlooked:
        skill.problems = [skill.overlooked]
    return skill


def _has_text(skill: Skill) -> bool:
    target, document = skill.target, skill.document
    if document.unreadable:
        skill.problems.append(_unusable(document.unreadable))
        return False
    limit = target.parsing.max_file_bytes
    if limit is not None and (size := len(document.data or document.utf8)) > limit:
        detail = over_limit(size, limit, "bytes")
        skill.reject(
            FaultKind.FILE_TOO_LARGE,
            FILE_START,
            "The file is too large",
            "Move detail to files beside it.",
            detail,
        )
        return False
    if fault := document.undecodable:
        if target.parsing.needs_utf8:
            skill.problems.append(fault.costing("rejects", SKIPS))
            return False
        if "\0" not in document.text:
            skill.problems.append(fault.costing("alters", "garble this character"))
    return True


def _read_frontmatter(skill: Skill) -> bool:
    """False if the target gives up on the file before it has any fields."""
    target, document = skill.target, skill.document
    split = document.split(target.parsing.fences)
    if split is None:
        return _do_without_header(skill)
    skill.body = Span(split.body_start, len(document.text))
    early_close = explain_early_close(document.text, split, document.split(OWN_LINES))
    is_unclosed = split.header.end == len(document.text)
    unclosed = explain_no_header(document.text, target.parsing.fences) if is_unclosed else None
    excerpt = document.excerpt(split.header)
    outcome = _attempt(target, document, excerpt)
    if target.parsing.repair and _faults_to_repair(target, outcome):
        outcome = _repair(skill, excerpt, outcome)
    if isinstance(outcome, list):
        bad_fence = early_close or unclosed
        return _do_without_fields(skill, [bad_fence] if bad_fence else outcome)
    _keep(skill, outcome)
    if early_close or unclosed:
        # The text that was read is not the header that was meant, so a fix made from it would be wrong.
        skill.problems = [problem.with_fix(None) for problem in skill.problems]
    if unclosed:
        skill.problems.append(unclosed.costing("alters", "take it all for frontmatter, and find no body"))
    if early_close:
        _report_early_close(skill, early_close, split)
    else:
        _report_leniency(skill, excerpt, outcome.header)
    return True


def _attempt(target: Target, document: Document, source: Excerpt | Header) -> Attempt:
    header = source if isinstance(source, Header) else target.parsing.dialect.read(document, source)
    if isinstance(header, list):
        return header
    if target.parsing.needs_map and (fault := _not_a_map(header)):
        return [fault]
    return Decoded(target, header)


def _not_a_map(header: Header) -> Fault | None:
    root = header.root
    if root.kind == "map" or root.end == root.start:
        return None
    cause = f"The frontmatter is {'a list' if root.kind == 'list' else 'plain text'}, not keys with values"
    return FaultKind.INVALID_YAML.at(
        header.span(root), cause, "Write each field as `key: value`, with a space after the colon."
    )


def _repair(skill: Skill, excerpt: Excerpt, first: Attempt) -> Attempt:
    """The second attempt if it succeeds, with a note of each fault that it got past."""
    target = skill.target
    is_short = len(excerpt.text) <= MAX_YAML_LENGTH
    source = target.parsing.repair(skill.document, excerpt) if target.parsing.repair and is_short else None
    second = first if source is None else _attempt(target, skill.document, source)
    if _faults_to_repair(target, second):
        return _uncured(first, second, excerpt)
    for fault in _faults_to_repair(target, first):
        if fault.kind == FaultKind.LIMIT_EXCEEDED:
            skill.problems.append(_unusable(fault)._replace(effect="alters"))
        else:
            skill.problems.append(fault.costing("harmless", "repair it, though other agents may not"))
    return second


def _uncured(first: Attempt, second: Attempt, excerpt: Excerpt) -> Attempt:
    """What to report when the repair fails too: not the faults that it would have got past."""
    if isinstance(second, list):
        if isinstance(first, Decoded):
            return first
        left = {fault.span for fault in second}
        return [fault for fault in first if fault.span in left] or first
    lost = {problem.fault.field for problem in second.problems}
    if isinstance(first, list):
        # A field that is written but not found is hidden by the YAML fault.
        return first if all(str(field) in excerpt.text for field in lost) else second
    first.problems = [p for p in first.problems if p.effect != "rejects" or p.fault.field in lost]
    return first if any(problem.effect == "rejects" for problem in first.problems) else second


def _faults_to_repair(target: Target, attempt: Attempt) -> list[Fault]:
    if isinstance(attempt, list):
        return attempt
    return [
        problem.fault
        for problem in attempt.problems
        if problem.effect == "rejects" and problem.fault.kind in target.parsing.repaired_faults
    ]


def _do_without_header(skill: Skill) -> bool:
    target, document = skill.target, skill.document
    # In UTF-16 the dashes are there to see, so the encoding is the cause.
    is_wide = document.undecodable is not None and "\0" in document.text
    fault = (is_wide and document.undecodable) or explain_no_header(document.text, target.parsing.fences)
    if target.requires_header(skill):
        skill.problems.append(fault.costing("rejects", SKIPS))
        return False
    if is_wide or re.search(
        rf"(?m)(?:^|\r)\ufeff?(?:{any_of(target.schema.properties)}):", opening_text(document.text)
    ):
        skill.problems.append(fault.costing("loses", _LOSES_FIELDS))
    elif not skill.candidate.is_flat and skill.candidate.root.walk.kind == "skill":
        skill.problems.append(fault.costing("harmless", "load it with no description of its own"))
    return True


def _do_without_fields(skill: Skill, faults: list[Fault]) -> bool:
    if skill.target.parsing.needs_valid_yaml or faults[0].kind == FaultKind.LIMIT_EXCEEDED:
        skill.problems += map(_unusable, faults)
        return False
    skill.problems += [fault.costing("loses", _LOSES_FIELDS) for fault in faults]
    return True


def _unusable(fault: Fault) -> Problem:
    if fault.kind == FaultKind.LIMIT_EXCEEDED:
        return fault.costing("rejects")._replace(detail="skill-lsp's own limit, so it checks no further")
    if fault.kind == FaultKind.LINK_LEAVES_PROJECT:
        return fault.costing("alters")
    # That skill-lsp cannot read a file says nothing sure of what is in it.
    return fault.costing("rejects", "" if fault.kind == FaultKind.UNREADABLE_FILE else SKIPS)


def _keep(skill: Skill, decoded: Decoded) -> None:
    skill.header, skill.fields = decoded.header, decoded.fields
    skill.unknown, skill.field_values = decoded.unknown, decoded.field_values
    skill.problems += decoded.problems


def _report_early_close(skill: Skill, fault: Fault, split: Split) -> None:
    """Fields that seem to be missing are only out of reach, so the dashes take the blame for those."""
    missing = [p for p in skill.problems if p.fault.kind == FaultKind.MISSING_FIELD]
    skill.problems = [p for p in skill.problems if p not in missing]
    if any(problem.effect == "rejects" for problem in missing):
        skill.problems.append(fault.costing("rejects", SKIPS))
        return
    lost = skill.document.text[split.body_start : skill.document.body.start]
    effect: Effect = "loses" if re.search(r"(?m)^[\w-]+:", lost) else "alters"
    skill.problems.append(fault.costing(effect, "take the rest of the frontmatter for the body"))


def _report_leniency(skill: Skill, excerpt: Excerpt, header: Header) -> None:
    """What this target lets pass, although it is not valid YAML."""
    if not skill.target.parsing.needs_map and (fault := _not_a_map(header)):
        skill.problems.append(fault.costing("loses", _LOSES_FIELDS))
    for owner, first, key in header.duplicates:
        name = first.text if owner is header.root else None
        field = skill.target.schema.properties.get(name or "")
        effect: Effect = "alters" if field and not field.is_inert else "harmless"
        skill.problems.append(duplicate_key(header, key).costing(effect, "keep only the last"))
    if header.excerpt is not excerpt and not skill.problems:
        strict = YAML_1_2._replace(vets=()).read(skill.document, excerpt)
        for fault in strict if isinstance(strict, list) else ():
            skill.problems.append(fault.costing("harmless", "accept it, though other agents may not"))
