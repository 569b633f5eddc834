"""Versions 3 and 4 of js-yaml: how they type scalars, and what they refuse although libyaml accepts it."""

import re
from collections.abc import Iterator
from math import inf
from typing import Any

from skill_lsp.document.yaml.dialects.dialect import Dialect, break_cycle, duplicate_key, quoting_fix
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.scalars import CORE_TAG, DECIMAL, NOT_FINITE, Timestamp, Typing, typing_by
from skill_lsp.document.yaml.tree import BLOCK_STYLES, Node
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.lines import line_around

_TIMESTAMP = (
    r"(?a)\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d(?:\.\d*)?"
    r"(?:[ \t]*(?:Z|[-+]\d\d?(?::\d\d)?))?"
)


def _typing(numbers: str, *, overflows_to_text: bool) -> Typing:
    by_spelling = typing_by(numbers, _TIMESTAMP)

    def typed(node: Node) -> object:
        if node.tag == CORE_TAG + "binary":
            # An array of bytes, which no field can use.
            return []
        value = by_spelling(node)
        is_overflow = value in (inf, -inf) and node.text[-1].isdigit()
        return node.text if is_overflow and overflows_to_text else value

    return typed


TYPING_3 = _typing(
    r"(?a)(?!.*_$)(?:[-+]?0(?:b[01_]+|x[\da-fA-F_]+|[0-7_]+)|[-+]?[1-9][\d_]*(?::[0-5]?\d)+"
    r"|(?:[-+]?(?:0|[1-9][\d_]*)(?:\.[\d_]*)?|\.[\d_]+)(?:[eE][-+]?\d+)?"
    rf"|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*|{NOT_FINITE})",
    overflows_to_text=False,
)
TYPING_4 = _typing(
    rf"(?![-+]\.[0-9]){DECIMAL}|[-+]?0(?:b[01]+|o[0-7]+|x[0-9a-fA-F]+)|{NOT_FINITE}", overflows_to_text=True
)

_LOW_CONTROLS = "\x01-\x08\x0b\x0c\x0e-\x1f"
_CONTROLS = _LOW_CONTROLS + "\x7f-\x84\x86-\x9f\ufffe\uffff"
_TAGGED_TYPES: dict[str, Any] = {
    "null": type(None),
    "bool": bool,
    "int": int,
    "float": int | float,
    "timestamp": Timestamp,
}
_TAGGED_KINDS = {"str": "scalar", "map": "map", "set": "map", "seq": "list", "omap": "list", "pairs": "list"}


def text_of(header: Header, key: str) -> str:
    """A top-level scalar. js-yaml ends its input with a line break, which a last `|` or `>` block keeps."""
    node, source = header.entries[key][1], header.excerpt.text
    is_last_block = (
        node.style in BLOCK_STYLES and node.end == len(source) and node.text[-1:] not in ("", "\n")
    )
    is_stripped = is_last_block and "-" in source[node.start : node.start + 3]
    return node.text + "\n" if is_last_block and not is_stripped else node.text


def _invalid(span: Span, subject: str, remedy: str, fix: Fix | None = None) -> Fault:
    return FaultKind.INVALID_YAML.at(span, f"{subject} is invalid YAML", remedy, fix=fix)


def _control_characters(header: Header) -> Iterator[Fault]:
    """Comments may hold any of them, and quotes some."""
    text = header.excerpt.text
    if not re.search(f"[{_CONTROLS}]", text):
        return
    for node in header.nodes:
        is_quoted = node.style in ("'", '"')
        refused = re.compile(f"[{_LOW_CONTROLS if is_quoted else _CONTROLS}]")
        if node.kind == "scalar" and (found := refused.search(text, node.start, node.end)):
            span = header.excerpt.locate(*found.span())
            fix = Fix.replacing(span, "", "Remove the character")
            yield _invalid(span, f"The control character U+{ord(found[0]):04X}", "Remove it.", fix)


def _node_faults(header: Header, typing: Typing) -> Iterator[Fault]:
    for node in header.nodes:
        if node.is_alias:
            continue
        if node.tag and not _fits_its_tag(node, typing):
            subject = "An unquoted value that starts with `!`"
            yield _invalid(header.span(node), subject, "Quote the value.", quoting_fix(header, node))
        if node.kind == "map":
            yield from _map_faults(header, node, typing)
        if node.style == "flow":
            yield from _flow_faults(header, node)


def _fits_its_tag(node: Node, typing: Typing) -> bool:
    name = (node.tag or "").removeprefix(CORE_TAG)
    if name in _TAGGED_TYPES:
        return node.kind == "scalar" and isinstance(typing(node), _TAGGED_TYPES[name])
    if name in _TAGGED_KINDS:
        return _TAGGED_KINDS[name] == node.kind or (node.is_plain and not node.text)
    if name == "binary":
        return re.fullmatch(r"(?:[A-Za-z0-9+/=]{4})*", node.text.replace("\n", "")) is not None
    return node.tag == "!"


def _map_faults(header: Header, node: Node, typing: Typing) -> Iterator[Fault]:
    seen = set()
    for key, value in node.pairs():
        if key.text == "<<" and key.is_plain:
            if any(
                source.kind == "scalar" for source in (value.children if value.kind == "list" else [value])
            ):
                yield _invalid(header.span(key), "Merging anything but a map with `<<`", "Quote the key.")
        elif key.kind == "list" and any(item.kind == "list" for item in key.children):
            yield _invalid(header.span(key), "A key of nested lists", "Quote the value.")
        elif (name := _property_name(key, typing)) not in seen:
            seen.add(name)
        elif key.kind == "scalar":
            yield duplicate_key(header, key)
        else:
            yield _invalid(header.span(key), "A second key in brackets", "Quote the value.")
        if value.style in BLOCK_STYLES and not value.is_alias:
            yield from _block_faults(header, key, value)


def _property_name(key: Node, typing: Typing) -> str:
    """Keys become JavaScript strings, so `1` and `"1"` are one key, and so are any two maps."""
    if key.kind == "map":
        return "[object Object]"
    if key.kind == "list":
        return ",".join(_property_name(item, typing) for item in key.children)
    value = typing(key)
    if isinstance(value, str):
        return value
    return "null" if value is None else str(value).lower().removesuffix(".0")


def _block_faults(header: Header, key: Node, block: Node) -> Iterator[Fault]:
    text = header.excerpt.text
    span = header.excerpt.locate(block.start, block.start + 1)
    before = text[line_around(text, block.start).start : block.start]
    if not before.strip() and len(before) <= key.start - line_around(text, key.start).start:
        yield _invalid(span, f"A `{block.style}` that is not indented below its key", "Put it after the key.")
    elif text[block.start + 1 : block.start + 4].lstrip("+-123456789").startswith("#"):
        yield _invalid(span, f"A comment straight after `{block.style}`", "Put a space before the `#`.")


def _flow_faults(header: Header, collection: Node) -> Iterator[Fault]:
    text = header.excerpt.text
    for item in collection.children:
        if not item.is_plain:
            continue
        if item.text == "-" and text[item.end] != ":":
            yield _invalid(
                header.span(item), "A lone `-` in brackets", "Quote the value.", quoting_fix(header, item)
            )
        elif header.root.style != "flow" and re.search(r"\n[^ \r\n]", text[item.start : item.end]):
            subject = "An item that goes on over several lines without indentation"
            yield _invalid(header.span(item), subject, "Indent its later lines.")


def _dialect(version: int, typing: Typing) -> Dialect:
    def adapt(text: str) -> list[Edit]:
        from skill_lsp.document.yaml.dialects.js_yaml_rewrites import edits_for

        return edits_for(text, version) or break_cycle(text)

    checks = (_control_characters, lambda header: _node_faults(header, typing))
    return Dialect(ordinary=f"[{_CONTROLS}\x85\u2028\u2029\ufeff]", adapt=adapt, checks=checks, merges=True)


JS_YAML_3 = _dialect(3, TYPING_3)
JS_YAML_4 = _dialect(4, TYPING_4)
