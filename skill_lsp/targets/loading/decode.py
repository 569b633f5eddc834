"""Reads frontmatter into fields as the target's own deserialiser would, guided by its schema."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from skill_lsp.document.yaml.header import Header, Pair
from skill_lsp.document.yaml.quoting import as_scalar, quoted
from skill_lsp.document.yaml.scalars import Timestamp, plain_value
from skill_lsp.document.yaml.tree import Node
from skill_lsp.targets.loading.constraints import (
    Writer,
    change_to,
    constraint_problems,
    cost_of,
    text_flaws,
    text_problems,
    violated,
)
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Cleaning, Field
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind, Problem
from skill_lsp.text.lines import rest_of_line
from skill_lsp.text.lists import split_items
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean, series

KeyPath = tuple[str | int, ...]

_DROPPED: Any = object()
_JSON_TYPES: dict[type, str] = {
    type(None): "null",
    Timestamp: "date",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    list: "array",
    dict: "object",
}
_TYPE_WORDS = {
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "array": "a list",
    "object": "a map",
}
_CLEANINGS: dict[Cleaning, Callable[[str], str]] = {
    "trim": str.strip,
    "collapse": lambda text: " ".join(text.split()),
    "lower": lambda text: text.strip().lower(),
}
_FOUND_WORDS = {"boolean": "a boolean", "integer": "a number", "date": "a date", "null": "empty"}


class UnknownKey(NamedTuple):
    """A key that the target does not read, with the path and the schema of the map that holds it."""

    key: Node
    within: KeyPath
    parent: Field


class FieldValue(NamedTuple):
    """A kept value that rules can look inside, as its field's `value_kinds` say."""

    path: KeyPath
    field: Field
    key: Node
    node: Node
    value: Any


class Decoded(NamedTuple):
    header: Header
    # The values that the target keeps, typed and valid.
    fields: Mapping[str, Any]
    unknown: Sequence[UnknownKey]
    field_values: Sequence[FieldValue]
    # Each fault has its kind and its field, and costs what the schema says.
    problems: Sequence[Problem]


def decode(header: Header, schema: Field, parsing: Parsing) -> Decoded:
    decoder = _Decoder(header, parsing)
    fields = decoder.read_map(schema, (header.root, header.root), ())
    return Decoded(header, fields, decoder.unknown, decoder.field_values, decoder.problems)


class _Decoder:
    __slots__ = ("_parsing", "field_values", "header", "problems", "unknown")

    def __init__(self, header: Header, parsing: Parsing) -> None:
        self.header = header
        self._parsing = parsing
        self.problems: list[Problem] = []
        self.unknown: list[UnknownKey] = []
        self.field_values: list[FieldValue] = []

    def _value(self, field: Field, pair: Pair, path: KeyPath) -> Any:
        node = pair[1]
        if field.takes_text and node in self.header.texts:
            value: Any = node.text
        elif node.kind == "map" and "object" in field.types:
            value = self.read_map(field, pair, path)
        elif node.kind == "list" and "array" in field.types:
            earlier = len(self.problems)
            items = (
                self._value(field.items, (item, item), (*path, i)) for i, item in enumerate(node.children)
            )
            value = [item for item in items if item is not _DROPPED]
            if field.items.properties and (found := self.problems[earlier:]):
                from skill_lsp.targets.loading.stray_dash import with_dashes_named

                self.problems[earlier:] = with_dashes_named(found, self.header, node, field.items)
        else:
            value = self._typed(field, pair, path)
        if value is _DROPPED:
            return value
        is_text = isinstance(value, str)
        if is_text and field.cleaning:
            value = _CLEANINGS[field.cleaning](value)
        may_be_invalid = field.constraints or (field.limits_text and is_text and text_flaws(field, value))
        if may_be_invalid and not self._is_kept(field, pair, path, value):
            return _DROPPED
        if field.value_kinds:
            self.field_values.append(FieldValue(path, field, *pair, value))
        return value

    def _is_kept(self, field: Field, pair: Pair, path: KeyPath, value: object) -> bool:
        """Reports the limits that the value breaks."""
        label, span, write = _label(path), self.header.value_span(pair), self.header.scalar_for
        problems = text_problems(field, label, value, span, write) if isinstance(value, str) else []
        if field.constraints:
            problems += constraint_problems(field, label, value, span, write)
        for problem in problems:
            self._report(problem, path)
            if field.drops_bad_value and problem.fault.kind != FaultKind.FIELD_TOO_LONG:
                return False
        return True

    def _typed(self, field: Field, pair: Pair, path: KeyPath) -> Any:
        node = pair[1]
        original = value = plain_value(node, self._parsing.typing)
        if value is None and (field.null_is_absent or (field.empty_is_absent and not node.text)):
            return _DROPPED
        if _fits(value, field):
            return value
        coercions = () if field.quirks.has_exact_types else self._parsing.coercions
        for coerce in coercions:
            if _fits(value := coerce(value, node, field.types), field):
                break
        else:
            self._report(self._wrong_type(field, pair, path, original), path)
            return _DROPPED
        if isinstance(value, str):
            span = self.header.span(node)
            if value != (written := node.text if node.kind == "scalar" else self._written(node)):
                cause = f"{code(written)} is read as {_found(original)}"
                problem = violated(field, FaultKind.WRONG_TYPE, span, cause, "Quote it.", "ignored")
                outcome = f"turn it into {code(value)}"
                self._report(
                    problem._replace(outcome=outcome).with_fix(self._quoting(field, node, original)), path
                )
        return value

    def read_map(self, field: Field, pair: Pair, path: KeyPath) -> dict[str, Any]:
        entries = self.header.entries_of(pair[1]) if path else self.header.entries
        properties, texts = field.properties, self.header.texts
        values: dict[str, Any] = {}
        unknown = {}
        skipped = () if path else self._parsing.skipped_fields
        for name, entry in entries.items():
            if name in skipped:
                continue
            inner = properties.get(name) or field.other_properties
            if inner is not None and inner.is_free_text and entry[1] in texts:
                values[name] = entry[1].text
            elif inner is None and not properties:
                values[name] = plain_value(entry[1], self._parsing.typing)
            elif inner is None or not inner.is_honoured:
                unknown[name] = entry[0]
            elif (value := self._value(inner, entry, (*path, name))) is not _DROPPED:
                values[name] = value
        for name in field.required:
            if name not in values and not self._is_reported(entries.get(name)):
                self._report(self._missing(field, pair, (*path, name), unknown), (*path, name))
        for key in unknown.values():
            self.unknown.append(UnknownKey(key, path, field))
        return values

    def _is_reported(self, entry: Pair | None) -> bool:
        return entry is not None and any(p.fault.span == self.header.value_span(entry) for p in self.problems)

    def _missing(self, parent: Field, pair: Pair, path: KeyPath, unknown: dict[str, Node]) -> Problem:
        name = str(path[-1])
        field = parent.properties[name]
        how = field.violation_if_missing
        if written := next((key for key in unknown if near_miss(key, [name])), None):
            span = self.header.span(unknown.pop(written))
            return cost_of(field, misspelt_key(span, written, name, self.header.scalar_for), how)
        if entry := self.header.find(path):
            span = self.header.span(entry[0])
            return violated(
                field, FaultKind.MISSING_FIELD, span, f"{_label(path)} is empty", "Give it a value.", how
            )
        span = FILE_START
        if path[:-1]:
            start = pair[0].start
            span = self.header.excerpt.locate(
                start, min(pair[0].end, rest_of_line(self.header.excerpt.text, start).end)
            )
        return violated(field, FaultKind.MISSING_FIELD, span, f"{_label(path)} is missing", "Add it.", how)

    def _wrong_type(self, field: Field, pair: Pair, path: KeyPath, value: object) -> Problem:
        node, span = pair[1], self.header.value_span(pair)
        wanted = series([_TYPE_WORDS[name] for name in field.types if name in _TYPE_WORDS], "or")
        found = code(node.text) if value is None and node.text else _found(value)
        cause = f"{_label(path)} is {found}, not {wanted}"
        fix = self._quoting(field, node, value) if "string" in field.types else None
        remedy = "Quote the value." if fix else field.remedy or f"Write it as {wanted}."
        word = node.text.lower()
        if "boolean" in field.types and word in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            meant = str(word in ("true", "yes", "on", "1")).lower()
            remedy = f"Write `{meant}`, without quotes."
            # Replacing the value would remove an anchor, which its aliases need.
            fix = None if node.anchor else Fix.changing(span, meant, safe=True)
        elif "array" in field.types and isinstance(value, str):
            example = '["one", "two"]' if self.header.is_json else "[one, two]"
            remedy, fix = f"Write it as a list, such as `{example}`.", self._as_list(node)
        elif value is None and isinstance(path[-1], int) and not node.text:
            cause, remedy = f"{cause}: nothing follows its dash", "Write the item, or remove the dash."
        elif value is None:
            remedy = "Give it a value, or remove it."
        if "\n" in self.header.excerpt.text[pair[0].end : node.start]:
            # A value on the lines below is known by its key.
            span = Span(self.header.span(pair[0]).start, span.end)
        problem = violated(field, FaultKind.WRONG_TYPE, span, cause, remedy).with_fix(fix)
        if node.kind == "list" and field.properties:
            from skill_lsp.targets.loading.stray_dash import dashed_map_fault

            return problem._replace(fault=dashed_map_fault(problem.fault, self.header, node, field))
        return problem

    def _quoting(self, field: Field, node: Node, value: object) -> Fix | None:
        """Quotes around what was meant as text: a bare word or, in prose, brackets on one line."""
        written = self._written(node)
        is_text = node.is_plain or (node.style == "flow" and field.is_prose)
        if value is None or not is_text or "\n" in written or node.is_alias:
            return None
        safe = not (node.tag or node.anchor) and (node.is_plain or not any(q in written for q in "\"'"))
        text = self.header.scalar_for(written) if self.header.is_json else quoted(written)
        return Fix.replacing(self.header.span(node), text, "Quote the value", safe=safe)

    def _as_list(self, node: Node) -> Fix | None:
        """Not for text that has the brackets already, and is a list gone wrong."""
        if node.text.startswith("["):
            return None
        write = self.header.scalar_for if self.header.is_json else quoted
        items = ", ".join(write(item) for _, item in split_items(node.text, "commas"))
        return Fix.replacing(self.header.span(node), f"[{items}]", "Write it as a list")

    def _written(self, node: Node) -> str:
        return self.header.excerpt.text[node.start : node.end]

    def _report(self, problem: Problem, path: KeyPath) -> None:
        self.problems.append(problem.in_field(str(path[0])))


def misspelt_key(span: Span, written: str, meant: str, write: Writer = as_scalar) -> Fault:
    cause = f"{code(written)} is not a field"
    return FaultKind.MISSPELT_FIELD.at(span, cause, did_you_mean(meant), fix=change_to(span, meant, write))


def _fits(value: object, field: Field) -> bool:
    found = _JSON_TYPES[type(value)]
    return found in field.types or not field.types or (found == "integer" and "number" in field.types)


def _found(value: object) -> str:
    found = _JSON_TYPES[type(value)]
    return _FOUND_WORDS.get(found) or _TYPE_WORDS[found]


def _label(path: KeyPath) -> str:
    if len(path) == 1:
        return f"`{path[0]}`"
    dotted = code(".".join(step for step in path if isinstance(step, str)))
    return f"An item of {dotted}" if isinstance(path[-1], int) else dotted
