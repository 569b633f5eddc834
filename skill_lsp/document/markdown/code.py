"""The body's code spans and code blocks. To say what is at one place, only its section is parsed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from skill_lsp.document.markdown.parser import ParsedMarkdown, parseable, parser, start_of
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span

_BEFORE_HEADING = re.compile(r"\n\r?\n(?=#)")
# Finding a section costs about as much as parsing this many characters.
_MIN_SECTION_LENGTH = 600
_MARK = "skill-lsp-section-"
# A link or a footnote can take a backtick into its address or label, depending on a definition.
_AFFECTED_BY_DEFINITIONS = ("](", "][", "[^")


class Code(NamedTuple):
    span: Span
    is_block: bool
    # The first word after a block's opening fence.
    language: str = ""


class _CodeReader:
    """Reads the code in a part of the body, only as far as needed."""

    def __init__(self, parsed: ParsedMarkdown) -> None:
        self._read: list[Code] = []
        self._unread = _code(parsed)

    def all(self) -> list[Code]:
        self._read += self._unread
        return self._read

    def at(self, offset: int) -> Code | None:
        read = self._read
        while (not read or read[-1].span.end <= offset) and (region := next(self._unread, None)):
            read.append(region)
        index = bisect_right(read, offset, key=lambda region: region.span.start) - 1
        return read[index] if index >= 0 and offset < read[index].span.end else None


class _Division(NamedTuple):
    # Where each section starts, and then where the last one ends.
    bounds: list[int]
    may_have_definitions: bool


class CodeRegions:
    def __init__(self, text: str, body: Span) -> None:
        self._text = text
        self._body = body
        self._sections: dict[int, _CodeReader] = {}

    @property
    def regions(self) -> list[Code]:
        return self._whole.all()

    def at(self, offset: int) -> Code | None:
        bounds = self._division.bounds
        index = bisect_right(bounds, offset)
        if not 0 < index < len(bounds):
            return None
        if index not in self._sections:
            self._sections[index] = self._section(Span(bounds[index - 1], bounds[index]))
        return self._sections[index].at(offset)

    @cached_property
    def _whole(self) -> _CodeReader:
        return _CodeReader(ParsedMarkdown(self._text, self._body))

    @cached_property
    def _division(self) -> _Division:
        return _divide(self._text, self._body)

    def _section(self, span: Span) -> _CodeReader:
        text = span.of(self._text)
        if self._division.may_have_definitions and any(map(text.__contains__, _AFFECTED_BY_DEFINITIONS)):
            return self._whole
        return _CodeReader(ParsedMarkdown(self._text, span))


def code_regions(document: Document) -> CodeRegions:
    return CodeRegions(document.text, document.body)


def _divide(text: str, body: Span) -> _Division:
    """Cuts the body before headings at which no block is open, so that each section reads the same alone.

    The parser itself says which those are, in its quick first pass: a link definition is put before each line
    that looks like a heading, and it finds only those outside code and HTML.
    """
    cuts, pieces, done = {}, [], body.start
    while gap := _BEFORE_HEADING.search(text, done + _MIN_SECTION_LENGTH):
        label = f"{_MARK}{gap.end()}"
        pieces += [text[done : gap.end()], f"[{label}]: x\n\n"]
        cuts[label] = done = gap.end()
    if not cuts or _MARK in text:
        return _Division([*body], may_have_definitions=False)
    labels = parser().reference_definitions(parseable("".join([*pieces, text[done:]])))
    starts = [cut for label, cut in cuts.items() if label in labels]
    may_have_footnotes = "[^" in text and "]:" in text
    return _Division([body.start, *starts, body.end], len(labels) > len(starts) or may_have_footnotes)


def _code(parsed: ParsedMarkdown) -> Iterator[Code]:
    for event, where in parsed.events():
        if "Code" in event:
            yield Code(parsed.span(where), is_block=False)
        elif "Start" in event and (block := start_of(event, "CodeBlock")):
            language = block["Fenced"].partition(" ")[0].lower() if type(block) is dict else ""
            yield Code(parsed.span(where), True, language)
