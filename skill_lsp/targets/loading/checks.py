"""Checks that several targets make of a skill, and that a schema cannot state."""

from skill_lsp.document.source import Document
from skill_lsp.targets.loading.constraints import text_problems
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, SKIPS, FaultKind, Problem
from skill_lsp.text.lines import line_around
from skill_lsp.text.units import cut, measure, over_limit

_MAX_BYTES_PER_CHARACTER = 4


def too_large(document: Document, limit: int) -> Problem | None:
    size = len(document.data or document.utf8)
    if size <= limit:
        return None
    fault = FaultKind.FILE_TOO_LARGE.at(
        FILE_START, "The file is too large", "Move detail to files beside it."
    )
    return fault.costing("rejects", SKIPS, detail=over_limit(size, limit, "bytes"))


def require_body(skill: ParsedSkill) -> None:
    if not skill.body_text.strip():
        end = len(skill.document.text.rstrip())
        span = Span(max(end - 3, 0), end)
        skill.reject(FaultKind.EMPTY_BODY, span, "The skill has no body", "Write its instructions.")


def limit_body(skill: ParsedSkill, limit: int, outcome: str) -> None:
    """Report the line at which the agent stops reading. The limit is in bytes."""
    may_be_over = (skill.body.end - skill.body.start) * _MAX_BYTES_PER_CHARACTER > limit
    size = measure(skill.body_text.strip(), "bytes") if may_be_over else 0
    if size > limit:
        span = line_around(skill.document.text, skill.body.start + len(cut(skill.body_text, limit, "bytes")))
        remedy = "Move detail to files that the body links to."
        fault = FaultKind.BODY_TOO_LONG.at(span, "The body is too long", remedy)
        skill.report(fault.costing("alters", outcome, detail=over_limit(size, limit, "bytes")))


def require_valid_default_name(skill: ParsedSkill) -> None:
    """Check a name that came from the path against the rules for `name`."""
    if "name" not in skill.fields and not skill.faults_in("name"):
        source = "file" if skill.candidate.is_flat else "folder"
        label = f"With no `name`, the {source}'s name is used, and it"
        skill.report(*text_problems(skill.schema.properties["name"], label, skill.name, FILE_START))
