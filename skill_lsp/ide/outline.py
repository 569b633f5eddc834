"""A skill's parts: the keys of its frontmatter, and the body by its headings."""

from typing import Literal, NamedTuple

from skill_lsp.document.frontmatter.outline import outline
from skill_lsp.document.markdown.headings import find_headings
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span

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
    keys = [
        Section("key", path[-1], head, Span(head.start, value.end))
        for path, head, value in (document.derived(outline) if document.body.start else ())
        if isinstance(path[-1], str)
    ]
    headings: list[Section] = []
    ends = [len(document.text)] * (_DEEPEST_HEADING + 1)
    for heading in reversed(document.derived(find_headings)):
        end = ends[heading.level]
        while end > heading.span.end and document.text[end - 1].isspace():
            end -= 1
        span = Span(heading.span.start, end)
        headings.append(Section("heading", heading.text, heading.span, span))
        ends[heading.level :] = [heading.span.start] * (len(ends) - heading.level)
    return keys + headings[::-1]
