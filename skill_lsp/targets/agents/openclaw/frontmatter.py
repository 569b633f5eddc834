"""OpenClaw keeps each field as text. Where YAML gives it none, it takes the line as it is written."""

import json
import re
from collections.abc import Iterator

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.dialects.npm_yaml import NPM_YAML, typed
from skill_lsp.document.yaml.header import Header, Pair
from skill_lsp.document.yaml.tree import Node
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.javascript import SPACE, to_string, trim

_BLANKS = rf"(?:(?![\r\n]){SPACE})*+"
_LINE_END = r"(?:\r\n?|\n)"
FENCES = Fences(rf"\ufeff?---{_BLANKS}{_LINE_END}", rf"{_LINE_END}---{_BLANKS}(?:{_LINE_END}|\Z)")
# What follows a key's colon. JavaScript's `.` stops at two more characters than Python's.
_REST = r"([^\r\n\u2028\u2029]*+)(?![^\r\n])"
_PROSE_LINE = rf"""(?<![^\r\n])(["']?)(description|read_when|summary)\1:(?=[ \t]){_REST}"""
_BLOCK_INDICATOR = r"[|>](?:[1-9][+-]?|[+-][1-9]?)?"


def quote_prose(document: Document, excerpt: Excerpt) -> Excerpt | None:
    """The repair: a line of prose that is invalid YAML is put in quotes."""
    repaired = excerpt.edited(_quoting_edits(document, excerpt))
    return None if repaired is excerpt else repaired


def _quoting_edits(document: Document, excerpt: Excerpt) -> Iterator[Edit]:
    for line in re.finditer(_PROSE_LINE, excerpt.text):
        key, value = line[2], trim(line[3])
        if not value or re.fullmatch(_BLOCK_INDICATOR, value) or (key != "description" and ": " not in value):
            continue
        alone = Excerpt(line[0], excerpt.locate(*line.span()).start)
        if isinstance(NPM_YAML.read(document.yaml, alone), Header):
            continue
        # The parser notices an unclosed quote or bracket only on a later line, which is left as it is.
        if line.end() == len(excerpt.text) or not _is_left_open(value):
            yield Edit(Span(*line.span(3)), " " + json.dumps(_unquoted(value), ensure_ascii=False))


def _is_left_open(value: str) -> bool:
    if value[0] in "[{":
        return sum(map(value.count, "[{")) > sum(map(value.count, "]}"))
    return re.fullmatch(r""""(?:[^"\\]|\\.?)*+|'(?:[^']|'')*+""", value) is not None


def text_of(skill: ParsedSkill, key: str) -> str | None:
    """A top-level field as OpenClaw has it."""
    if skill.header is None:
        return None
    pair = _pair(skill.header, key)
    value = _value(pair[1]) if pair else None
    if pair is None or value is None:
        return _as_written(skill.document, key)
    if not isinstance(value, list | dict):
        return trim(to_string(value))
    line = re.compile(r"(?a)[\w-]+:[^\r\n]*:").match(skill.header.excerpt.text, pair[0].start)
    written = _as_written(skill.document, key) if line else None
    return written or json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _value(node: Node) -> object:
    if node.kind == "map":
        return {_key_text(key): _value(value) for key, value in node.pairs()}
    return list(map(_value, node.children)) if node.kind == "list" else typed(node)


def _key_text(node: Node) -> str:
    """A key that is a collection, as in the unfilled template `{{name}}`, is written as YAML again."""
    if node.kind == "scalar":
        return node.text
    if node.kind == "list":
        return f"[ {', '.join(map(_key_text, node.children))} ]"
    pairs = (": ".join(filter(None, map(_key_text, pair))) for pair in node.pairs())
    return f"{{ {', '.join(pairs)} }}"


def _pair(header: Header, key: str) -> Pair | None:
    return next((pair for name, pair in reversed(header.entries.items()) if trim(name) == key), None)


def _as_written(document: Document, key: str) -> str | None:
    """The rest of the key's line, or else the indented lines below it."""
    split = document.split(FENCES)
    header = split.header.of(document.text) if split else ""
    if key not in header:
        return None
    indented = r"(\n[ \t].*+(?:\n(?:[ \t].*+|$))*+)?"
    fields = re.findall(rf"(?m)^{key}:{_REST}{indented}", re.sub(_LINE_END, "\n", header))
    values = [_unquoted(trim(rest)) if trim(rest) else trim(below) for rest, below in fields]
    return next(filter(None, reversed(values)), None)


def _unquoted(value: str) -> str:
    return value[1:-1] if value[0] in "\"'" and value[-1] == value[0] else value
