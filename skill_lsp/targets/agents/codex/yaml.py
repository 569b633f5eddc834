"""How Codex reads YAML: into fixed structures, with a second try after quoting what looks like prose."""

import re
from collections.abc import Iterator

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.dialects.dialect import Dialect, break_cycle, duplicate_key
from skill_lsp.document.yaml.dialects.serde_yaml import SERDE_VALUE, value_faults
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node
from skill_lsp.targets.schema import Field, root_field
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.faults import Fault, FaultKind


def dialect_for(schema_file: str) -> Dialect:
    """Only the maps that the schema describes are looked into. Anything goes in the other values."""
    return Dialect(
        adapt=break_cycle,
        checks=(lambda header: _key_faults(header, header.root, root_field(schema_file)),),
    )


def _key_faults(header: Header, node: Node, field: Field) -> Iterator[Fault]:
    if node.kind == "list" and "array" in field.types:
        for item in node.children:
            yield from _key_faults(header, item, field.items)
    if not field.properties:
        return
    seen = set()
    for key, value in node.pairs():
        if key.kind != "scalar":
            cause = "This is read as a YAML key that is not text"
            yield FaultKind.INVALID_YAML.at(header.span(key), cause, "Write it as `key: value`.")
        elif key.text in seen:
            yield duplicate_key(header, key)
        elif inner := field.properties.get(key.text):
            seen.add(key.text)
            if value.children:
                yield from _key_faults(header, value, inner)


def quote_prose(document: Document, excerpt: Excerpt) -> Excerpt | None:
    """Quotes each bare value that holds `: `, or that starts like YAML syntax and is not valid."""
    edits = [
        Edit(Span(start, start + len(value)), "'" + value.replace("'", "''") + "'")
        for start, value in _bare_values(excerpt.text)
        if re.search(r":\s", value) or (value[0] in "[{@`" and not _is_yaml(document, value))
    ]
    return excerpt.edited(edits) if edits else None


def _bare_values(text: str) -> Iterator[tuple[int, str]]:
    """What follows each line's first colon, up to any comment. Block scalars are passed over."""
    block_indent = None
    for match in re.finditer(".+", text):
        line = match[0]
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and (indent > block_indent or line.isspace()):
            continue
        block_indent = None
        key, _, rest = line.partition(":")
        if not key.strip() or not rest[:1].isspace():
            continue
        value = re.split(r"\s#", rest, maxsplit=1)[0].strip()
        if value.startswith(("|", ">")):
            block_indent = indent
        elif value and value[0] not in "'\"":
            yield match.end() - len(rest.lstrip()), value


def _is_yaml(document: Document, text: str) -> bool:
    tree = document.yaml.parse(text, SERDE_VALUE.ordinary)
    return isinstance(tree, Node) and not any(value_faults(Header(Excerpt(text), tree)))
