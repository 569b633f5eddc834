"""The body's code spans and code blocks. To say what is at one place, only its section is parsed."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from skill_lsp.document.markdown.parser import ParsedMarkdown, start_of
from skill_lsp.document.markdown.sections import Sections, cached_by_section, find_sections
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# An address or a label that may hide the start of code or HTML. A definition can decide whether it is one.
_MAY_HIDE_CODE = r"\]\((?![^\s`<\\()]*+\))|(?:\]\[|\[\^)(?![^`<\\\[\]]*+\])"


class Code(NamedTuple):
    span: Span
    is_block: bool
    # The first word after a block's opening fence.
    language: str = ""

    def moved(self, distance: int) -> "Code":
        return Code(self.span.moved(distance), self.is_block, self.language)


class CodeRegions:
    def __init__(self, sections: Sections) -> None:
        self._sections = sections
        self._by_part: dict[Span, Sequence[Code]] = {}
        self._parts: dict[Span, Span] = {}

    @property
    def blocks(self) -> list[Code]:
        sections = self._sections.spans
        return [code.moved(span.start) for span in sections for code in self._within(span) if code.is_block]

    def at(self, offset: int) -> Code | None:
        section = self._sections.span_at(offset)
        if section is None:
            return None
        if section not in self._parts:
            self._parts[section] = self._part_to_parse(section)
        part = self._parts[section]
        regions, offset = self._within(part), offset - part.start
        index = bisect_right(regions, offset, key=lambda region: region.span.start) - 1
        return regions[index].moved(part.start) if index >= 0 and offset < regions[index].span.end else None

    def _part_to_parse(self, section: Span) -> Span:
        text, spans, may_have_definitions = self._sections
        needs_whole = may_have_definitions and re.compile(_MAY_HIDE_CODE).search(text, *section)
        return Span(spans[0].start, spans[-1].end) if needs_whole else section

    def _within(self, part: Span) -> Sequence[Code]:
        """Their spans count from the start of the part."""
        if part not in self._by_part:
            self._by_part[part] = _code_in(part.of(self._sections.text))
        return self._by_part[part]


def code_regions(document: Document) -> CodeRegions:
    return CodeRegions(document.derived(find_sections))


@cached_by_section
def _code_in(text: str) -> Sequence[Code]:
    parsed, regions = ParsedMarkdown(text), []
    for event, where in parsed.events():
        if "Code" in event:
            regions.append(Code(parsed.span(where), is_block=False))
        elif "Start" in event and (block := start_of(event, "CodeBlock")):
            language = block["Fenced"].partition(" ")[0].lower() if type(block) is dict else ""
            regions.append(Code(parsed.span(where), True, language))
    return regions
