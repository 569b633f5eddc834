"""What people write in JSON that JSON does not have, and where a key is written."""

import json
import re
from collections.abc import Sequence

from skill_lsp.text.edits import Span

# An unclosed string or comment takes the rest of the text, so that nothing is scanned twice.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = r"//[^\r\n]*+|/\*.*?(?:\*/|\Z)"
_TRAILING_COMMA = r",(?=\s*+[\]}])"


def without_extras(text: str) -> str:
    """With spaces in place of comments and trailing commas, so that offsets and lines stay."""
    for extra in (_COMMENT, _TRAILING_COMMA):
        text = re.sub(f"(?s)({_STRING})|{extra}", lambda found: found[1] or re.sub(".", " ", found[0]), text)
    return text


def first_extra(text: str) -> tuple[Span, str] | None:
    """The first thing that a strict parser would refuse in text that a lenient one takes, and its name."""
    for found in re.finditer(f"(?s){_STRING}|({_COMMENT})|({_TRAILING_COMMA})|(NaN|-?Infinity)", text):
        if found.lastindex:
            names = ("a comment", "a trailing comma", f"the number `{found[0]}`")
            return Span(*found.span()), names[found.lastindex - 1]
    return None


def key_span(text: str, path: Sequence[str]) -> Span:
    """Where the last key of the path is, in valid JSON. Of two equal keys, the later counts."""
    span = Span(0, 0)
    # For each open object, its latest key.
    keys: list[str | None] = []
    for token in re.finditer(rf"({_STRING})(\s*+:)?|[{{}}]", text):
        if token[0] == "{":
            keys.append(None)
        elif token[0] == "}":
            keys.pop()
        elif token[2]:
            keys[-1] = json.loads(token[1])
            if keys == list(path):
                span = Span(*token.span(1))
    return span
