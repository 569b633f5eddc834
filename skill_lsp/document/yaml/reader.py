"""Parses each distinct piece of a file's YAML once, however many agents read it."""

import re

from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node, ParseError, parse
from skill_lsp.text.edits import Excerpt

# libyaml follows YAML 1.1, in which these end a line.
OLD_LINE_BREAKS = "[\x85\u2028\u2029]"
_STAND_INS = 0xF0000


class YamlReader:
    def __init__(self, file_text: str) -> None:
        self.file_text = file_text
        self._trees: dict[tuple[str, str | None], Node | ParseError] = {}
        self._headers: dict[tuple[Excerpt, Node, bool], Header] = {}

    def parse(self, text: str, ordinary: str | None) -> Node | ParseError:
        """`ordinary` matches unprintable characters that are text, although libyaml does not take them so."""
        tree = self._trees.get((text, ordinary))
        if tree is None:
            is_printable = text.replace("\n", "").isprintable()
            odd = "".join(sorted(set(re.findall(ordinary, text)))) if ordinary and not is_printable else ""
            # Agents differ on whether the last line end is in the header, which matters only in a block.
            same = text.rstrip("\r\n") if "|" not in text and ">" not in text else text
            key = (same, f"[{odd}]" if odd else None)
            tree = self._trees.get(key) or (_parse_with_stand_ins(same, odd) if odd else parse(same))
            self._trees[key] = self._trees[text, ordinary] = tree
        return tree

    def header(self, excerpt: Excerpt, tree: Node, merges: bool = False) -> Header:
        key = (excerpt, tree, merges)
        if key not in self._headers:
            self._headers[key] = Header(excerpt, tree, merges=merges)
        return self._headers[key]


def _parse_with_stand_ins(text: str, characters: str) -> Node | ParseError:
    """Private-use characters replace the others one for one, so that offsets stay the same."""
    hide = {ord(character): _STAND_INS + index for index, character in enumerate(characters)}
    tree = parse(text.translate(hide))
    if isinstance(tree, Node):
        restore = {stand_in: original for original, stand_in in hide.items()}
        for node in tree.walk():
            node.text = node.text.translate(restore)
    return tree
