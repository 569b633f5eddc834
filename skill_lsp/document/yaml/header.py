"""Parsed frontmatter, or a whole YAML or JSON file, whose keys and values can be located in the file."""

import json
from collections.abc import Sequence

from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.document.yaml.scalars import is_always_text
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Excerpt, Span

Pair = tuple[Node, Node]


class Header:
    """Shared by all the targets that read the same text in the same way, so never changed."""

    __slots__ = ("_spans", "duplicates", "entries", "excerpt", "is_json", "merges", "nodes", "root", "texts")

    def __init__(self, excerpt: Excerpt, root: Node, *, merges: bool = False, is_json: bool = False) -> None:
        self.excerpt = excerpt
        self.root = root
        self.is_json = is_json
        # Whether `<<` merges maps.
        self.merges = merges
        self.entries = self.entries_of(root)
        self.nodes = root.walk()
        # The scalars that every parser reads as text.
        self.texts = set(filter(is_always_text, self.nodes))
        # Each map that repeats a key, with the earlier and the later key.
        self.duplicates = [found for node in self.nodes if node.kind == "map" for found in _repeats(node)]
        self._spans: dict[Node, Span] = {}

    def entries_of(self, node: Node) -> dict[str, Pair]:
        """A map's pairs by key. The last of two equal keys wins."""
        entries = {key.text: (key, value) for key, value in node.pairs() if key.kind == "scalar"}
        if self.merges and "<<" in entries and entries["<<"][0].is_plain:
            merged = entries.pop("<<")[1]
            for source in merged.children if merged.kind == "list" else [merged]:
                entries = self.entries_of(source) | entries
        return entries

    def find(self, path: Sequence[str | int]) -> Pair | None:
        """The key and value at a path of keys and indexes. A list's item is its own key."""
        if len(path) == 1 and isinstance(path[0], str):
            return self.entries.get(path[0])
        pair = (self.root, self.root)
        for step in path:
            node = pair[1]
            if isinstance(step, str):
                found = (self.entries if node is self.root else self.entries_of(node)).get(step)
            elif node.kind == "list" and step < len(node.children):
                found = node.children[step], node.children[step]
            else:
                found = None
            if found is None:
                return None
            pair = found
        return pair

    def span(self, node: Node) -> Span:
        if node not in self._spans:
            end = node.end
            # A block scalar's node includes the blank lines after it.
            while end > node.start and self.excerpt.text[end - 1] in " \r\n":
                end -= 1
            self._spans[node] = self.excerpt.locate(node.start, end)
        return self._spans[node]

    def value_span(self, pair: Pair) -> Span:
        """The value, or the key where no value is written."""
        key, value = pair
        return self.span(value if value.end > value.start else key)

    def scalar_for(self, text: str) -> str:
        """How a fix writes this text as a key or a value."""
        return json.dumps(text, ensure_ascii=False) if self.is_json else as_scalar(text)

    def span_within(self, node: Node, part: str, skip: int = 0) -> Span:
        """Where `part`, at least `skip` characters into a scalar's text, is written; else the scalar."""
        start = self.excerpt.text.find(part, node.start + skip, node.end) if part else -1
        return self.span(node) if start < 0 else self.excerpt.locate(start, start + len(part))


def _repeats(node: Node) -> list[tuple[Node, Node, Node]]:
    if node.is_alias:
        return []
    seen: dict[str, Node] = {}
    return [
        (node, seen[key.text], key)
        for key in node.children[::2]
        if key.kind == "scalar" and seen.setdefault(key.text, key) is not key
    ]
