"""Reads a file's frontmatter in the way that a `Parsing` describes.

The result depends on nothing but the arguments of `read`, and is never changed, so targets can share it.
"""

import re
from collections.abc import Iterator, Sequence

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
from skill_lsp.resolver.reading.parse import not_a_map, parse_and_repair
from skill_lsp.targets.loading.checks import too_large
from skill_lsp.targets.loading.decode import Decoded, decode
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Field
from skill_lsp.text.edits import Excerpt, Span
from skill_lsp.text.faults import SKIPS, Effect, Fault, FaultKind, Problem
from skill_lsp.text.records import NamedTuple

_LOSES_FIELDS = "load this skill with none of its fields"
_OWN_LIMIT = "skill-lsp's own limit, so it checks no further"


class Reading(NamedTuple):
    # None if the target gets no fields from the file.
    decoded: Decoded | None
    body: Span
    problems: Sequence[Problem]
    # The target rejects the file without getting as far as its name.
    gives_up: bool = False


def read(document: Document, parsing: Parsing, schema: Field, *, expects_header: bool) -> Reading:
    """`expects_header` is false for a kind of file that often has none, such as a command."""
    if problem := _file_problem(document, parsing):
        return Reading(None, _whole(document), [problem], gives_up=True)
    if parsing.is_plain_text:
        return Reading(None, _whole(document), [])
    reading = _read_shared_header(document, parsing, schema)
    if reading is None and (split := document.split(parsing.fences)):
        reading = _read_header(document, split, parsing, schema)
    reading = reading or _read_without_header(document, parsing, schema, expects_header)
    find_refusal = None if reading.gives_up else parsing.find_refusal
    if find_refusal and (fault := find_refusal(document, document.split(parsing.fences))):
        reading = _refused(reading, fault)
    if document.undecodable and "\0" not in document.text:
        garbled = document.undecodable.costing("alters", "garble this character")
        return reading._replace(problems=[garbled, *reading.problems])
    return reading


def _refused(reading: Reading, fault: Fault) -> Reading:
    """The fault replaces other reports of invalid YAML. A bad fence replaces every other problem."""
    is_yaml = fault.kind == FaultKind.INVALID_YAML
    others = [problem for problem in reading.problems if is_yaml and problem.fault.kind != fault.kind]
    return reading._replace(problems=[*others, fault.costing("rejects", SKIPS)])


def _whole(document: Document) -> Span:
    return Span(0, len(document.text))


def _file_problem(document: Document, parsing: Parsing) -> Problem | None:
    """Why the target gets no text from the file."""
    if document.unreadable:
        return _fatal(document.unreadable)
    if parsing.max_file_bytes is not None and (problem := too_large(document, parsing.max_file_bytes)):
        return problem
    if document.undecodable and parsing.needs_utf8:
        return document.undecodable.costing("rejects", SKIPS)
    return None


def _fatal(fault: Fault) -> Problem:
    if fault.kind == FaultKind.LIMIT_EXCEEDED:
        return fault.costing("rejects", detail=_OWN_LIMIT)
    if fault.kind == FaultKind.LINK_LEAVES_PROJECT:
        return fault.costing("alters")
    # The agent may well be able to read a file that skill-lsp cannot.
    return fault.costing("rejects", "" if fault.kind == FaultKind.UNREADABLE_FILE else SKIPS)


def _read_without_header(
    document: Document, parsing: Parsing, schema: Field, expects_header: bool
) -> Reading:
    # In UTF-16 the author sees the dashes, so the encoding is the cause.
    is_utf16 = document.undecodable is not None and "\0" in document.text
    fault = (is_utf16 and document.undecodable) or explain_no_header(document.text, parsing.fences)
    if parsing.needs_header:
        return Reading(None, _whole(document), [fault.costing("rejects", SKIPS)], gives_up=True)
    field_line = rf"(?m)(?:^|\r)\ufeff?(?:{any_of(schema.properties)}):"
    problems = []
    if is_utf16 or re.search(field_line, opening_text(document.text)):
        problems.append(fault.costing("loses", _LOSES_FIELDS))
    elif expects_header:
        problems.append(fault.costing("harmless", "load it with no description of its own"))
    return Reading(None, _whole(document), problems)


def _read_shared_header(document: Document, parsing: Parsing, schema: Field) -> Reading | None:
    """The usual case, in which there is nothing to repair or to explain. None in any other."""
    shared = document.shared_header
    if shared is None or (body_start := shared.body_start(parsing.fences)) is None:
        return None
    decoded = decode(shared.header, schema, parsing)
    return None if decoded.problems else Reading(decoded, Span(body_start, len(document.text)), ())


def _read_header(document: Document, split: Split, parsing: Parsing, schema: Field) -> Reading:
    body = Span(split.body_start, len(document.text))
    early_close = explain_early_close(document.text, split, document.split(OWN_LINES))
    is_unclosed = split.header.end == len(document.text)
    unclosed = explain_no_header(document.text, parsing.fences) if is_unclosed else None
    bad_fence = early_close or unclosed
    excerpt = document.excerpt(split.header)
    decoded, repaired = parse_and_repair(document, excerpt, parsing, schema)
    if isinstance(decoded, list):
        return _read_without_fields(document, body, [bad_fence] if bad_fence else decoded, parsing)
    problems = [*map(_repaired, repaired), *decoded.problems]
    if bad_fence:
        # The text that was read is not the header that was meant, so a fix made from it would be wrong.
        problems = [problem.with_fix(None) for problem in problems]
    if unclosed:
        problems.append(unclosed.costing("alters", "take it all for frontmatter, and find no body"))
    if early_close:
        problems = _with_early_close(problems, early_close, document, split)
    else:
        problems += _tolerated_structure(decoded, parsing, schema)
        if not problems and decoded.header.excerpt is not excerpt:
            problems += _tolerated_syntax(document, excerpt)
    if problems and parsing.may_misread:
        from skill_lsp.resolver.reading.misreading import with_misreading

        problems = with_misreading(problems, document, decoded)
    return Reading(decoded, body, problems)


def _read_without_fields(document: Document, body: Span, faults: list[Fault], parsing: Parsing) -> Reading:
    if parsing.invalid_yaml == "rejected" or faults[0].kind == FaultKind.LIMIT_EXCEEDED:
        return Reading(None, body, [_fatal(fault) for fault in faults], gives_up=True)
    problems = [fault.costing("loses", _LOSES_FIELDS) for fault in faults]
    return Reading(None, _whole(document) if parsing.invalid_yaml == "taken-for-body" else body, problems)


def _repaired(fault: Fault) -> Problem:
    if fault.kind == FaultKind.LIMIT_EXCEEDED:
        return fault.costing("alters", detail=_OWN_LIMIT)
    return fault.costing("harmless", "repair it, though other agents may not")


def _with_early_close(
    problems: list[Problem], fault: Fault, document: Document, split: Split
) -> list[Problem]:
    """Fields that seem to be missing are only past the early dashes, so those are reported instead."""
    others = [problem for problem in problems if problem.fault.kind != FaultKind.MISSING_FIELD]
    missing = [problem for problem in problems if problem.fault.kind == FaultKind.MISSING_FIELD]
    if any(problem.effect == "rejects" for problem in missing):
        return [*others, fault.costing("rejects", SKIPS)]
    lost = document.text[split.body_start : document.body.start]
    effect: Effect = "loses" if re.search(r"(?m)^[\w-]+:", lost) else "alters"
    return [*others, fault.costing(effect, "take the rest of the frontmatter for the body")]


def _tolerated_structure(decoded: Decoded, parsing: Parsing, schema: Field) -> Iterator[Problem]:
    """Frontmatter that is not a map, and repeated keys, where the target accepts them."""
    header = decoded.header
    if not parsing.needs_map and (fault := not_a_map(header)):
        yield fault.costing("loses", _LOSES_FIELDS)
    for owner, first, key in header.duplicates:
        field = schema.properties.get(first.text) if owner is header.root else None
        effect: Effect = "alters" if field and not field.is_inert else "harmless"
        yield duplicate_key(header, key).costing(effect, "keep only the last")


def _tolerated_syntax(document: Document, excerpt: Excerpt) -> list[Problem]:
    """What the target's own parser accepts, although it is not valid YAML."""
    strict = YAML_1_2._replace(checks=()).read(document.yaml, excerpt)
    faults = strict if isinstance(strict, list) else []
    return [fault.costing("harmless", "accept it, though other agents may not") for fault in faults]
