"""The escapes of YAML, JSON and TOML, which can spell a word so that a literal search misses it."""

import re

from skill_lsp.text.cues import CuedPattern, one_of
from skill_lsp.text.edits import Edit, Excerpt, Span

# One that gives an ASCII character, or a backslash that joins two lines.
ASCII_ESCAPE = (
    one_of("\\x", "\\u00", "\\U000000") + "([0-7][0-9A-Fa-f])"
    | one_of("\\/")
    | one_of("\\\r", "\\\n") + r"(?<=\S\\\s)(?:(?<=\r)\n)?[ \t]*"
)


def decoded(text: str) -> Excerpt | None:
    """The text with those escapes decoded, or None if it has none."""
    edits = [Edit(Span(*escape.span()), _meaning_of(escape)) for escape in ASCII_ESCAPE.regex.finditer(text)]
    return Excerpt(text).edited(edits) if edits else None


def _meaning_of(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(int(escape[1], 16))
    return "/" if escape[0] == "\\/" else ""


def any_spelling_of(*words: str) -> CuedPattern:
    """Matches in every file that has one of these ASCII words as a key or a value, however it is quoted."""
    return one_of(*words) | ASCII_ESCAPE
