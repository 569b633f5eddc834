"""Gemini CLI's fallback: where YAML gives it no name and description, it looks for them line by line."""

import re

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Excerpt
from skill_lsp.text.javascript import SPACES, trim

_FIELD = r"(?ai)([ \t]*)(name|description)[ \t]*:"


def scan_lines(document: Document, excerpt: Excerpt) -> Header:
    """The last line for each field wins, however it is indented or capitalised."""
    text = excerpt.text
    lines = list(re.finditer(r"(?m)^.*?(?=\r?$)", text))
    found: dict[str, list[Node]] = {}
    for index, line in enumerate(lines):
        field = re.match(_FIELD, line[0])
        if field is None:
            continue
        key, rest = field[2].lower(), line[0][field.end() :]
        parts, last = [trim(rest)], index
        if key == "description":
            if re.fullmatch(r"[>|][-+]?", parts[0]):
                parts.clear()
            while last + 1 < len(lines) and _continues(lines[last + 1][0], len(field[1])):
                last += 1
                parts.append(trim(lines[last][0]))
        start = line.end() - len(rest.lstrip(SPACES))
        value = _unquoted(" ".join(filter(None, parts)))
        # The quoted style keeps the value from being typed.
        found[key] = [
            Node("scalar", line.start() + field.start(2), line.start() + field.end(2), key),
            Node("scalar", start, lines[last].end(), value, '"'),
        ]
    root = Node("map", 0, len(text))
    root.children = [node for pair in found.values() for node in pair]
    return Header(excerpt, root)


def _continues(line: str, depth: int) -> bool:
    content = line.lstrip(" \t")
    if not content or content[0] == "#" or re.match(_FIELD, line):
        return False
    return len(line) - len(content) > depth or not re.match(r"(?a)[\w-]+[ \t]*:", content)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
