"""Go's yaml.v3, reading a whole document into maps. Its parser is a port of an older libyaml."""

import re
from collections.abc import Iterator

from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import Dialect, no_duplicate_keys
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.quoting import quoted
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.wording import code


def _adapt(text: str) -> Iterator[Edit]:
    """It reads the first document and no further, and takes `\\'` for an escape."""
    end = re.search(r"(?m)(?<=\n)(?:%YAML |\.\.\.\s)", text)
    first = text[: end.start()] if end else text
    for value in re.finditer(r'(?m)(?:: |- |[\[,]) *"(?:[^"\\]|\\.)*+"', first):
        for escape in re.compile(r"\\.").finditer(first, *value.span()):
            if escape[0] == "\\'":
                yield Edit(Span(*escape.span()), "'")
    if end:
        yield Edit(Span(end.start(), len(text)), "")


def _check(header: Header) -> Iterator[Fault]:
    text = header.excerpt.text
    for node in header.nodes:
        if node.is_alias:
            continue
        if node.kind != "scalar":
            yield from _in_collection(header, node)
        elif (tag := scalars.TYPE_TAGS.get(node.tag or "")) and type(
            scalars.SERDE(node)
        ) not in scalars.TAGGED_TYPES[tag]:
            cause = f"{code(node.text)} does not fit its tag, `!!{tag}`"
            yield FaultKind.INVALID_YAML.at(header.span(node), cause, "Quote the value.")
        elif node.style == '"' and "\\/" in text:
            for escape in re.compile(r"\\.").finditer(text, node.start, node.end):
                if escape[0] == "\\/":
                    span = header.excerpt.locate(*escape.span())
                    fix = Fix.replacing(span, "/", "Remove the backslash", safe=True)
                    cause = "`\\/` is an escape that not every YAML parser knows"
                    yield FaultKind.INVALID_YAML.at(span, cause, "Write `/`.", fix=fix)


def _in_collection(header: Header, node: Node) -> Iterator[Fault]:
    if node.style == "flow":
        for item in node.children:
            if item.is_plain and "?" in item.text:
                span = header.span(item)
                fix = Fix.replacing(span, quoted(item.text), "Quote the item")
                cause = "An unquoted `?` between brackets is invalid to some YAML parsers"
                yield FaultKind.INVALID_YAML.at(span, cause, "Quote it.", fix=fix)
    for key, value in node.pairs():
        sources = value.children if value.kind == "list" else [value]
        if key.kind != "scalar":
            cause = f"{code(header.excerpt.text[key.start : key.end])} is read as a key, and is not text"
            yield FaultKind.INVALID_YAML.at(header.span(key), cause, "Quote the value.")
        elif key.text == "<<" and key.is_plain and any(source.kind != "map" for source in sources):
            cause = "Merging anything but a map with `<<` is invalid YAML"
            yield FaultKind.INVALID_YAML.at(header.span(key), cause, "Quote the key.")


GO_YAML_VALUE = Dialect(adapt=_adapt, checks=(no_duplicate_keys, _check), merges=True)
