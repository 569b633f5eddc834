"""Finds the lines of a skill that may hold a given shell command."""

import re
from collections.abc import Iterator

from skill_lsp.document.search import candidate_lines
from skill_lsp.document.source import Document
from skill_lsp.text.cues import CuedPattern, haystack_of
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import line_around

# A line break that a command goes on over. A `|` on both sides of one is a Markdown table.
_CONTINUATION = r"(?<=[\\|])\r?\n(?!\|)"


def logical_lines(document: Document, pattern: CuedPattern) -> Iterator[Span]:
    """The lines in which the pattern may match, joined with their neighbours where a command goes on."""
    text, done = document.text, 0
    for start, end in candidate_lines(text, document.haystack, pattern):
        if start < done:
            continue
        while above := re.compile(_CONTINUATION).match(text, _break_before(text, start)):
            start = line_around(text, above.start()).start
        rest = re.compile(rf"(?:{_CONTINUATION}[^\r\n]*+)*+").match(text, end)
        done = rest.end() if rest else end
        yield Span(start, done)


def spans_in_lines(document: Document, pattern: CuedPattern) -> Iterator[Span]:
    """The matches of a pattern that stays within one command. Only the lines with a cue are searched."""
    for line in logical_lines(document, pattern):
        if pattern.may_match(haystack_of(line.of(document.text))):
            yield from (Span(*match.span()) for match in pattern.regex.finditer(document.text, *line))


def _break_before(text: str, line_start: int) -> int:
    return line_start - (2 if text.endswith("\r\n", 0, line_start) else 1)
