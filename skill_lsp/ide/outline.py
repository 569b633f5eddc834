"""A skill's parts: the keys of its frontmatter, and the body by its headings."""

from typing import Literal

from skill_lsp.document.markdown.code import code_regions
from skill_lsp.document.markdown.headings import find_headings
from skill_lsp.document.outline import outline
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

_DEEPEST_HEADING = 6


class Section(NamedTuple):
    kind: Literal["key", "heading"]
    title: str
    # The key or the heading itself.
    head: Span
    # With all that is inside it.
    span: Span


def sections(document: Document) -> list[Section]:
    """In the order of the text."""
    return key_sections(document) + _heading_sections(document)


def foldable_spans(document: Document) -> list[Span]:
    """The frontmatter, the sections, and the blocks of code."""
    return [
        Span(0, document.body.start),
        *(section.span for section in sections(document)),
        *(region.span for region in document.derived(code_regions).blocks),
    ]


def key_sections(document: Document) -> list[Section]:
    if not document.body.start:
        return []
    return [
        Section("key", path[-1], head, Span(head.start, value.end))
        for path, head, value in document.derived(outline)
        if isinstance(path[-1], str)
    ]


def _heading_sections(document: Document) -> list[Section]:
    headings: list[Section] = []
    # For each level, where the next heading of that level or a higher one starts.
    ends = [len(document.text)] * (_DEEPEST_HEADING + 1)
    for heading in reversed(document.derived(find_headings)):
        end = ends[heading.level]
        while end > heading.span.end and document.text[end - 1].isspace():
            end -= 1
        span = Span(heading.span.start, end)
        headings.append(Section("heading", heading.text, heading.span, span))
        ends[heading.level :] = [heading.span.start] * (len(ends) - heading.level)
    return headings[::-1]
