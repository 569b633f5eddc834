"""Divides the body into sections that can be parsed alone.

A question about one place then costs one section, and an edit leaves what is known of the others valid.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from skill_lsp.document.markdown.parser import parseable_text, parser
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

T = TypeVar("T")

_BEFORE_HEADING = re.compile(r"\n\r?\n(?=#)")
# Finding a section costs about as much as parsing this many characters.
_MIN_LENGTH = 600
_MARK = "skill-lsp-section-"
# Enough for a file of half a megabyte.
_MAX_CACHED, _MAX_CACHED_LENGTH = 1024, 10_000


class Sections(NamedTuple):
    # The whole file, in a form that the parser takes.
    text: str
    spans: list[Span]
    # Of links or footnotes. Only these can affect another section, and only its inline text.
    may_have_definitions: bool

    def span_at(self, offset: int) -> Span | None:
        index = bisect_right(self.spans, offset, key=lambda span: span.start) - 1
        return self.spans[index] if index >= 0 else None


def find_sections(document: Document) -> Sections:
    """Cuts before headings at which no block is open.

    The parser itself says which those are, in its quick first pass: a link definition is put before each line
    that looks like a heading, and it finds only those outside code and HTML.
    """
    text, body = document.derived(parseable_text), document.body
    cuts, pieces, done = {}, [], body.start
    while gap := _BEFORE_HEADING.search(text, done + _MIN_LENGTH):
        label = f"{_MARK}{gap.end()}"
        pieces += [text[done : gap.end()], f"[{label}]: x\n\n"]
        cuts[label] = done = gap.end()
    has = document.haystack.contains
    if not cuts or has(_MARK):
        return Sections(text, [body], may_have_definitions=False)
    labels = parser().reference_definitions("".join([*pieces, text[done:]]))
    starts = [cut for label, cut in cuts.items() if label in labels]
    spans = list(map(Span, [body.start, *starts], [*starts, body.end]))
    return Sections(text, spans, len(labels) > len(starts) or (has("[^") and has("]:")))


def cached_by_section(read: Callable[[str], T]) -> Callable[[str], T]:
    """Keeps what a function finds in the text of a section, for the next version of its file."""
    cached = lru_cache(maxsize=_MAX_CACHED)(read)
    return lambda text: cached(text) if len(text) <= _MAX_CACHED_LENGTH else read(text)
