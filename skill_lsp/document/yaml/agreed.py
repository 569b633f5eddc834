"""The part of YAML that every dialect accepts and reads alike. Nearly all frontmatter keeps to it.

A test holds every dialect to this, so one that turns out to refuse more has to narrow it.
"""

import re

from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import BLOCK_STYLES, Node

_BLOCK_START = re.compile(r": [|>][-+]?\r?\n")
_ITEM = r"""(?:\w[\w ./+-]*+|"[^"\\\n]*+"|'[^'\n]*+')"""
_QUOTED = r""""(?:[^"\\\n]|\\["\\n])*+"|'(?:[^'\n]|'')*+'"""
# A value in quotes or a list in brackets, which ends the line that it starts on.
_CLOSED_VALUE = re.compile(rf"(?:{_QUOTED}|\[ *+(?:{_ITEM}(?:, *+{_ITEM})*+ *+)?\])(?=\r?\n|\r?\Z)")
# Parsers differ on numbers that need more than 64 bits.
_MAX_NUMBER_LENGTH = 18


def is_agreed(header: Header) -> bool:
    lines = header.excerpt.text.rstrip("\r\n")
    return lines.replace("\r\n", "").replace("\n", "").isprintable() and _has_agreed_nodes(header)


def _has_agreed_nodes(header: Header) -> bool:
    root, texts, source = header.root, header.texts, header.excerpt.text
    if root.kind != "map" or root.style or header.duplicates:
        return False
    # The end of the brackets that the nodes are in.
    closed_until = 0
    for node in header.nodes:
        if node.tag or node.anchor or node.is_alias:
            return False
        if node.style in BLOCK_STYLES:
            if not _BLOCK_START.match(source, node.start - 2):
                return False
        elif node.style:
            if node.start >= closed_until and not _CLOSED_VALUE.match(source, node.start):
                return False
            closed_until = max(closed_until, node.end)
        elif node.kind == "map":
            if not all(key in texts and _is_word(key, source) for key in node.children[::2]):
                return False
        elif node not in texts and len(node.text) > _MAX_NUMBER_LENGTH:
            return False
    return True


def _is_word(key: Node, source: str) -> bool:
    return key.text[:1].isalpha() and source.startswith(":", key.end)
