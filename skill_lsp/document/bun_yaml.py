"""Bun's `YAML.parse`, which follows YAML 1.2 more closely than libyaml does."""

import json
import re
from collections.abc import Iterator

from skill_lsp.document import scalars
from skill_lsp.document.dialects import Dialect
from skill_lsp.document.edits import Edit, Fix, Span
from skill_lsp.document.header import Header
from skill_lsp.document.lines import line_around
from skill_lsp.document.problem import Fault
from skill_lsp.document.quoting import quoted
from skill_lsp.document.wording import code
from skill_lsp.document.yaml_tree import Node

_ORDINARY = "[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
# A line up to its value.
_LEAD = r"(?m)^ *+(?:- ++)*+(?:[\w-]++:[ \t]++)?"
# An anchor and a tag, with the comments and white space around them.
_PROPERTIES = r"(?:[&!]\S*+\s*+|#.*+\s*+)*+"
_numbers = scalars.typing_by(f"{scalars.DECIMAL}|[-+]?0(?:o[0-7]+|x[0-9a-fA-F]+)|{scalars.NOT_FINITE}")


def typed(node: Node) -> object:
    """A tag that is not YAML's own makes a scalar text."""
    return node.text if node.tag and not node.tag.startswith(scalars.CORE_TAG) else _numbers(node)


def _adapt(text: str) -> Iterator[Edit]:
    # A tab may separate, though it may not indent: it is fine anywhere but before a key or a dash.
    for match in re.finditer(r"(?m)^(?:\t[ \t]*+(?=#|\r?$)| [ -]*+\t[ \t]*+(?!- |[^\s#].*:(?:\s|$)))", text):
        yield Edit(Span(*match.span()), match[0].replace("\t", "" if match[0][0] == "\t" else " "))
    for match in re.finditer(r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", text):
        yield Edit(Span(*match.span()), json.loads(f'"{match[0].lower()}"'))
    for match in re.finditer(_LEAD + r"(?:(,(?:[^\s:]|:(?=\S)|[ \t]++(?![#\r\n]))*+)|([\[{].*))", text):
        if match[1]:
            yield Edit(Span(*match.span(1)), quoted(match[1]))
            continue
        for piece in re.compile(r"""[\[{,]\s*(?:"[^"]*"|'[^']*'|(:[^\s,\[\]{}]+))|(:)(?=[,\]}])""").finditer(
            text, *match.span(2)
        ):
            if piece.lastindex:
                yield Edit(Span(*piece.span(piece.lastindex)), quoted(piece[1]) if piece[1] else ": ")


def _vet(header: Header) -> Iterator[Fault]:
    text = header.excerpt.text
    for parent in _block_collections(header.root):
        first = parent.children[0].start if parent.kind == "map" else parent.start
        indent = first - line_around(text, first).start
        for node in parent.children:
            if node.tag and (tag := re.compile(r"![^\s\w!<-]\S*").match(text, node.start)):
                cause = f"{code(tag[0])} is read as a YAML tag, and is an invalid one"
                yield Fault("invalid-yaml", header.excerpt.locate(*tag.span()), cause, "Quote the value.")
            elif node.style and not node.is_alias:
                yield from _misplaced(header, node, indent)


def _block_collections(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.children and not node.style and not node.is_alias:
            yield node
            pending += node.children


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
        yield Fault("invalid-yaml", locate(end, end + 1), cause, "Put a space before it.", fix)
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
        yield Fault("invalid-yaml", span, cause, "Indent this line.", fix)


BUN_YAML = Dialect(ordinary=_ORDINARY, adapt=_adapt, vets=(_vet,), merges=True)
