"""Where parsers that follow YAML 1.2 closely differ from libyaml."""

import re
from collections.abc import Iterator

from skill_lsp.document.yaml.dialects.dialect import quoting_fix
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.lines import line_around
from skill_lsp.text.wording import code

# An anchor and a tag, with the comments and white space around them.
_PROPERTIES = r"(?:[&!]\S*+\s*+|#.*+\s*+)*+"


def name_empty_keys(text: str) -> Iterator[Edit]:
    # An empty key is null. After a `?` key, though, the colon brings that key's value.
    if not re.search(r"(?m)^ *+\? ", text):
        for match in re.finditer(r"(?m)^ *+(?:- ++)*+(?=:\s)", text):
            yield Edit(Span(match.end(), match.end()), "~")


def layout_faults(header: Header, invalid_tag: str) -> Iterator[Fault]:
    """What libyaml lets pass. `invalid_tag` is a pattern for the start of a value."""
    text = header.excerpt.text
    for parent in _block_collections(header.root):
        for node in parent.children:
            if node.tag and (tag := re.compile(invalid_tag).match(text, node.start)):
                cause = f"{code(tag[0])} is read as a YAML tag, and is an invalid one"
                span, fix = header.excerpt.locate(*tag.span()), quoting_fix(header, node)
                yield FaultKind.INVALID_YAML.at(span, cause, "Quote the value.", fix=fix)
            elif node.style and not node.is_alias:
                yield from _misplaced(header, node, _indent_of(parent, text))


def _block_collections(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.children and not node.style and not node.is_alias:
            yield node
            pending += node.children


def _indent_of(collection: Node, text: str) -> int:
    """The column of a block map's keys, or of a block list's dashes."""
    first = collection.children[0].start
    lead = text[text.rfind("\n", 0, first) + 1 : first]
    if collection.kind == "map":
        return len(lead.removesuffix("? "))
    return lead.rfind("-") if "-" in lead else max(len(lead) - 2, 0)


def _misplaced(header: Header, node: Node, indent: int) -> Iterator[Fault]:
    """What is wrong with the layout of a quoted, block or bracketed value whose parent has this indent."""
    text, locate = header.excerpt.text, header.excerpt.locate
    properties = re.compile(_PROPERTIES).match(text, node.start) if node.tag or node.anchor else None
    start = properties.end() if properties else node.start
    is_block = node.style in "|>"
    end = start + 1 + len(re.split(r"[^-+\d]", text[start + 1 : start + 3])[0]) if is_block else node.end
    if text.startswith("#", end):
        fix = Fix.replacing(locate(end, end + 1), " #", "Put a space before the comment")
        cause = "A comment with no space before its `#` is invalid YAML"
        yield FaultKind.INVALID_YAML.at(locate(end, end + 1), cause, "Put a space before it.", fix=fix)
    exempt = r"\]}#" if node.style == "flow" else ""
    if text.find("\n", start, end) < 0 and not is_block:
        return
    shallow = re.compile(rf"\n( {{0,{indent}}})\t*+[^\s{exempt}]")
    lines = list(
        shallow.finditer(
            text, max(start - indent - 1, 0) if is_block else start, start + 1 if is_block else end
        )
    )
    if lines:
        edits = tuple(Edit(locate(*line.span(1)), " " * (indent + 2)) for line in lines)
        cause = "A value that goes on over several lines without enough indentation is invalid YAML"
        span = locate(lines[0].end(1), line_around(text, lines[0].end(1)).end)
        fix = Fix("Indent the value", edits, safe=not is_block)
        yield FaultKind.INVALID_YAML.at(span, cause, "Indent this line.", fix=fix)
