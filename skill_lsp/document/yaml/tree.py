"""The one YAML parser: libyaml's events, built into an untyped tree that keeps its offsets."""

from collections.abc import Iterator
from typing import Any, Literal

import yaml
from yaml._yaml import CParser

from skill_lsp.text.edits import Span
from skill_lsp.text.limits import MAX_YAML_CHARACTERS, MAX_YAML_DEPTH, MAX_YAML_LENGTH, MAX_YAML_VALUES
from skill_lsp.text.records import NamedTuple

Kind = Literal["scalar", "list", "map"]
BLOCK_STYLES = ("|", ">")


class Node:
    """A YAML value. Offsets count from the start of the parsed text."""

    __slots__ = ("anchor", "children", "end", "is_alias", "kind", "start", "style", "tag", "text")

    def __init__(self, kind: Kind, start: int, end: int, text: str = "", style: str = "") -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.text = text
        # A scalar's quote or block indicator, "flow" for a collection in brackets, else "".
        self.style = style
        self.tag: str | None = None
        self.anchor: str | None = None
        self.is_alias = False
        # A list's items, or a map's keys and values in turn.
        self.children: list[Node] = []

    @property
    def is_plain(self) -> bool:
        return self.kind == "scalar" and not self.style

    def pairs(self) -> Iterator[tuple["Node", "Node"]]:
        children = iter(self.children if self.kind == "map" else ())
        return zip(children, children, strict=True)

    def walk(self) -> list["Node"]:
        """This node and all that are written inside it, in the order of the text."""
        nodes, pending = [], [self]
        while pending:
            nodes.append(node := pending.pop())
            if node.children and not node.is_alias:
                pending += node.children[::-1]
        return nodes


class ParseError(NamedTuple):
    """libyaml's own report of a failure, which `explain` turns into a message."""

    offset: int
    problem: str
    context: str = ""
    context_offset: int = 0


UNDEFINED_ALIAS = "undefined alias"
# An alias inside the value that it names. Its error has the end of the alias as its `context_offset`.
CIRCULAR_ALIAS = "circular alias"
SECOND_DOCUMENT = "second document"
TOO_DEEP = "too deep"
TOO_LONG = "too long"
TOO_LARGE = "too large"


def parse(text: str) -> Node | ParseError:
    """Text that holds no value gives an empty plain scalar."""
    if len(text) > MAX_YAML_LENGTH:
        return ParseError(0, TOO_LONG)
    try:
        return _build(CParser(text))
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        context_offset = error.context_mark.index if error.context_mark else offset
        # libyaml reads ahead, and so may reach its own limit before we reach ours.
        problem = TOO_DEEP if "nesting depth" in (error.problem or "") else error.problem or ""
        return ParseError(min(offset, len(text)), problem, error.context or "", context_offset)
    except yaml.reader.ReaderError as error:
        # Unlike the marks, this position counts bytes.
        return ParseError(len(text.encode()[: error.position].decode(errors="ignore")), error.reason)
    except UnicodeEncodeError as error:
        return ParseError(error.start, "control characters are not allowed")


def circular_alias(text: str) -> Span | None:
    """Where the text first fails, if that is at an alias inside the value that it names."""
    error = parse(text) if "&" in text else None
    if isinstance(error, ParseError) and error.problem == CIRCULAR_ALIAS:
        return Span(error.offset, error.context_offset)
    return None


def _build(parser: Any) -> Node | ParseError:
    documents = Node("list", 0, 0)
    parent = documents
    # Each open collection's parent, with the totals at its start.
    stack: list[tuple[Node, int, int]] = []
    anchors: dict[str, tuple[Node, int, int]] = {}
    values = characters = 0
    for event in iter(parser.get_event, None):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            node = Node("scalar", event.start_mark.index, event.end_mark.index, event.value, event.style)
            characters += len(node.text)
            if event.anchor:
                anchors[event.anchor] = node, 1, len(node.text)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            shape: Kind = "map" if kind is yaml.MappingStartEvent else "list"
            node = Node(shape, event.start_mark.index, 0, style="flow" if event.flow_style else "")
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            node, (parent, values_before, characters_before) = parent, stack.pop()
            node.end = event.end_mark.index if node.style else node.children[-1].end
            if node.anchor:
                anchors[node.anchor] = node, values - values_before + 1, characters - characters_before
            continue
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                is_open = event.anchor in (parent.anchor, *(outer.anchor for outer, _, _ in stack))
                problem = CIRCULAR_ALIAS if is_open else UNDEFINED_ALIAS
                return ParseError(event.start_mark.index, problem, "", event.end_mark.index)
            original, more_values, more_characters = anchors[event.anchor]
            values, characters = values + more_values, characters + more_characters
            if values > MAX_YAML_VALUES or characters > MAX_YAML_CHARACTERS:
                return ParseError(event.start_mark.index, TOO_LARGE)
            parent.children.append(_alias(original, event.start_mark.index, event.end_mark.index))
            continue
        elif kind is yaml.DocumentStartEvent and documents.children:
            return ParseError(event.start_mark.index, SECOND_DOCUMENT)
        else:
            continue
        node.tag, node.anchor = event.tag, event.anchor
        parent.children.append(node)
        values += 1
        if values > MAX_YAML_VALUES:
            return ParseError(node.start, TOO_LARGE)
        if kind is not yaml.ScalarEvent:
            stack.append((parent, values, characters))
            parent = node
            if len(stack) > MAX_YAML_DEPTH:
                return ParseError(node.start, TOO_DEEP)
    root = documents.children[0] if documents.children else Node("scalar", 0, 0)
    return ParseError(0, TOO_DEEP) if anchors and _depth(root) > MAX_YAML_DEPTH else root


def _alias(original: Node, start: int, end: int) -> Node:
    node = Node(original.kind, start, end, original.text, original.style)
    node.tag, node.children, node.is_alias = original.tag, original.children, True
    return node


def _depth(root: Node) -> int:
    """Levels of collections with aliases followed, since a chain of them nests deeper than its text."""
    depth, level = 0, root.children
    while level:
        depth, level = depth + 1, [child for node in level for child in node.children]
    return depth
