"""The body's headings, and the anchors that a link can name."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from skill_lsp.document.markdown.parser import ParsedMarkdown, start_of
from skill_lsp.document.markdown.sections import cached_by_section, find_sections
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

_EXPLICIT_ANCHOR = r"""(?:\b(?:id|name)\s?=\s?["']?|\{:? ?#)([^\s"'<>{}]{1,200})"""


class Heading(NamedTuple):
    level: int
    text: str
    # With its `#` marks or its underline, and without the line's ending.
    span: Span
    # As GitHub makes it, with `-1`, `-2` after a repeat.
    anchor: str


def find_headings(document: Document) -> list[Heading]:
    text, sections, may_have_definitions = document.derived(find_sections)
    written = _written_in(text, sections)
    # A definition decides whether brackets are a link or text.
    if may_have_definitions and any("[" in heading.span.of(text) for heading in written):
        written = _written_in(text, [document.body])
    headings = []
    repeats: dict[str, int] = {}
    for level, title, span, anchor in written:
        repeats[anchor] = count = repeats.get(anchor, -1) + 1
        headings.append(Heading(level, title, span, f"{anchor}-{count}" if count else anchor))
    return headings


def _written_in(text: str, parts: list[Span]) -> list[Heading]:
    return [
        Heading(level, title, span.moved(part.start), anchor)
        for part in parts
        for level, title, span, anchor in _headings_in(part.of(text))
    ]


@cached_by_section
def _headings_in(text: str) -> Sequence[Heading]:
    """Repeated anchors are not numbered yet."""
    parsed, headings = ParsedMarkdown(text), []
    events = parsed.events()
    for event, where in events:
        if attributes := start_of(event, "Heading"):
            title, span = _text_of_heading(events), parsed.span(where)
            span = Span(span.start, span.start + len(span.of(text).rstrip()))
            headings.append(Heading(int(attributes["level"][1]), title, span, slug(title)))
    return headings


def find_anchors(document: Document) -> dict[str, Span]:
    """The anchors of headings, of HTML `id` and `name`, and of `{#id}`, in lower case."""
    explicit = {
        anchor: span.moved(section.start)
        for section in document.derived(find_sections).spans
        for anchor, span in _explicit_anchors_in(section.of(document.text))
    }
    return explicit | {heading.anchor: heading.span for heading in document.derived(find_headings)}


@cached_by_section
def _explicit_anchors_in(text: str) -> Sequence[tuple[str, Span]]:
    return [(match[1].lower(), Span(*match.span(1))) for match in re.finditer(_EXPLICIT_ANCHOR, text)]


def slug(heading: str) -> str:
    from unicodedata import category

    kept = (c for c in heading.lower() if c.isalnum() or c in "-_ " or category(c).startswith("M"))
    return "".join(kept).replace(" ", "-")


def _text_of_heading(events: Iterator[tuple[Any, object]]) -> str:
    """Consumes the events up to the heading's end."""
    pieces = []
    for event, _ in events:
        if type(event) is not dict:
            pieces.append(" ")
        elif type(end := event.get("End")) is dict and "Heading" in end:
            break
        else:
            pieces.append(event.get("Text") or event.get("Code") or "")
    return "".join(pieces).strip()
