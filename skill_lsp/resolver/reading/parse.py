"""Parses and decodes frontmatter, and tries the target's repair if that fails."""

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.targets.loading.decode import Decoded, decode
from skill_lsp.targets.loading.parsing import Parsing, Repair
from skill_lsp.targets.schema import Field
from skill_lsp.text.edits import Excerpt
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.limits import MAX_YAML_LENGTH

# The fields, or why the frontmatter cannot be read.
Attempt = Decoded | list[Fault]


def parse_and_repair(
    document: Document, excerpt: Excerpt, parsing: Parsing, schema: Field
) -> tuple[Attempt, list[Fault]]:
    """The attempt that counts, and the faults that a repair got past."""
    first = _attempt(document, excerpt, parsing, schema)
    repair = parsing.repair
    if repair is None or not (faults := _faults_to_repair(first, repair)):
        return first, []
    source = repair.run(document, excerpt) if len(excerpt.text) <= MAX_YAML_LENGTH else None
    second = first if source is None else _attempt(document, source, parsing, schema)
    if isinstance(second, list) or _faults_to_repair(second, repair):
        return _after_failed_repair(first, second, excerpt), []
    return second, [fault for fault in faults if not _is_still_empty(fault, second)]


def not_a_map(header: Header) -> Fault | None:
    root = header.root
    if root.kind == "map" or root.end == root.start:
        return None
    cause = f"The frontmatter is {'a list' if root.kind == 'list' else 'plain text'}, not keys with values"
    remedy = "Write each field as `key: value`, with a space after the colon."
    return FaultKind.INVALID_YAML.at(header.span(root), cause, remedy)


def _attempt(document: Document, source: Excerpt | Header, parsing: Parsing, schema: Field) -> Attempt:
    header = source if isinstance(source, Header) else parsing.dialect.read(document.yaml, source)
    if isinstance(header, list):
        return header
    if parsing.needs_map and (fault := not_a_map(header)):
        return [fault]
    return decode(header, schema, parsing)


def _faults_to_repair(attempt: Attempt, repair: Repair) -> list[Fault]:
    if isinstance(attempt, list):
        return attempt
    return [
        problem.fault
        for problem in attempt.problems
        if problem.effect == "rejects" and problem.fault.kind in repair.field_faults
    ]


def _is_still_empty(fault: Fault, repaired: Decoded) -> bool:
    """A missing value is not repaired by finding empty text for it."""
    return fault.kind == FaultKind.MISSING_FIELD and repaired.fields.get(fault.field or "") == ""


def _after_failed_repair(first: Attempt, second: Attempt, excerpt: Excerpt) -> Attempt:
    """The attempt to report, without the faults that the repair would have got past."""
    if isinstance(second, list):
        if not isinstance(first, list):
            return first
        remaining = {fault.span for fault in second}
        return [fault for fault in first if fault.span in remaining] or first
    bad_fields = {problem.fault.field for problem in second.problems}
    if isinstance(first, list):
        # A field that is written but not found is hidden by the YAML fault.
        return first if all(str(field) in excerpt.text for field in bad_fields) else second
    kept = [p for p in first.problems if p.effect != "rejects" or p.fault.field in bad_fields]
    return first._replace(problems=kept) if any(problem.effect == "rejects" for problem in kept) else second
