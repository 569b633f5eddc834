"""Fast searches of a file. Each rules out most files by their literals, so a rule needs no pre-filter."""

import re
from collections.abc import Iterable, Iterator
from heapq import merge

from stringzilla import Str

from skill_lsp.document.source import Document
from skill_lsp.text.cues import CuedPattern, offsets_of
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import rest_of_line

# How much of a line `text_before` and `text_after` give, so that a giant line costs no more than another.
_CONTEXT_LENGTH = 200


def matches(document: Document, pattern: CuedPattern, start: int = 0) -> Iterable[re.Match[str]]:
    if not pattern.may_match(document.haystack):
        return ()
    # `re` is quick to find one first character, but not one of several.
    if len({cue[:1] for cue in pattern.openings}) > 1:
        return _matches_at_openings(document, pattern, start, may_overlap=False)
    return pattern.regex.finditer(document.text, start)


def overlapping_matches(document: Document, pattern: CuedPattern, start: int = 0) -> Iterator[re.Match[str]]:
    """For a caller that discards some matches, which must not hide another that starts inside them."""
    if not pattern.may_match(document.haystack):
        return
    if pattern.openings:
        yield from _matches_at_openings(document, pattern, start, may_overlap=True)
        return
    while match := pattern.regex.search(document.text, start):
        yield match
        start = match.start() + 1


def _matches_at_openings(
    document: Document, pattern: CuedPattern, start: int, *, may_overlap: bool
) -> Iterator[re.Match[str]]:
    openings = filter(document.haystack.contains, pattern.openings)
    for offset in merge(*(offsets_of(cue, document.haystack, may_overlap=True) for cue in openings)):
        if offset >= start and (match := pattern.regex.match(document.text, offset)):
            yield match
            start = offset + 1 if may_overlap else match.end()


def present(document: Document, literals: Iterable[str]) -> list[str]:
    return list(filter(document.haystack.contains, literals))


def count_of(document: Document, literal: str) -> int:
    return int(document.haystack.count(literal))


def occurrences(document: Document, literals: Iterable[str], start: int = 0) -> Iterator[tuple[str, int]]:
    """Each literal with each offset that it is at, one literal after another."""
    for literal in filter(document.haystack.contains, literals):
        for offset in offsets_of(literal.encode(), document.haystack, start):
            yield literal, offset


def candidate_lines(text: str, haystack: Str, pattern: CuedPattern) -> list[Span]:
    """In order, the lines that have a cue. Every match lies at least partly on one of them."""
    lines = set()
    for cue in filter(haystack.contains, pattern.cues):
        # The empty cue is on every line.
        offsets, done = offsets_of(cue, haystack) if cue else range(len(text) + 1), 0
        for offset in offsets:
            if offset >= done:
                start = max(text.rfind("\n", done, offset) + 1, text.rfind("\r", done, offset) + 1, done)
                lines.add(line := rest_of_line(text, start))
                done = line.end + 1
    return sorted(lines)


def text_before(text: str, offset: int) -> str:
    """The end of the line up to the offset."""
    return text[max(offset - _CONTEXT_LENGTH, 0) : offset].rpartition("\n")[2]


def text_after(text: str, offset: int) -> str:
    return text[offset : offset + _CONTEXT_LENGTH].partition("\n")[0]
