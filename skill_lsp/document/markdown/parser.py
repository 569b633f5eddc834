"""The body as CommonMark. Parsing is expensive, so callers first make sure that a finding depends on it."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span

if TYPE_CHECKING:
    from pyromark import Markdown
    from pyromark.event import LinkDef, Range

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_STRIDE = 512


@cache
def parser() -> "Markdown":
    from pyromark import Markdown, Options

    return Markdown(options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES)


class ParsedMarkdown:
    """pulldown-cmark's events for the body, and the conversion of their UTF-8 byte ranges to spans."""

    def __init__(self, document: Document) -> None:
        self._start = document.body.start
        self._data = document.body.of(document.text).encode(errors="replace")
        strides = range(0, len(self._data), _STRIDE)
        self._before_stride = [0, *accumulate(self._characters(at, at + _STRIDE) for at in strides)]

    def events(self) -> Iterator[tuple[Any, "Range"]]:
        """Parsing again is quicker than keeping them, and a hostile file has millions."""
        return parser().events_with_range(self._data.decode())

    def definitions(self) -> "dict[str, LinkDef]":
        return parser().reference_definitions(self._data.decode())

    def span(self, where: "Range") -> Span:
        return Span(self.offset(where["start"]), self.offset(where["end"]))

    def offset(self, byte: int) -> int:
        stride, rest = divmod(byte, _STRIDE)
        return self._start + self._before_stride[stride] + self._characters(byte - rest, byte)

    def _characters(self, start: int, end: int) -> int:
        return len(self._data[start:end].translate(None, _CONTINUATION_BYTES))


def start_of(event: Any, tag: str) -> Any:
    """The attributes of the element that the event starts, if it has that tag."""
    start = event.get("Start") if type(event) is dict else None
    return start.get(tag) if type(start) is dict else None


class Code(NamedTuple):
    span: Span
    is_block: bool
    # The first word after a block's opening fence.
    language: str = ""


class CodeRegions:
    """Code spans and blocks, parsed only as far as needed."""

    def __init__(self, unread: Iterator[Code]) -> None:
        self._read: list[Code] = []
        self._unread = unread

    @property
    def regions(self) -> list[Code]:
        self._read += self._unread
        return self._read

    def at(self, offset: int) -> Code | None:
        read = self._read
        while (not read or read[-1].span.end <= offset) and (region := next(self._unread, None)):
            read.append(region)
        index = bisect_right(read, offset, key=lambda region: region.span.start) - 1
        return read[index] if index >= 0 and offset < read[index].span.end else None


def code_regions(document: Document) -> CodeRegions:
    return CodeRegions(_code(document.derived(ParsedMarkdown)))


def _code(parsed: ParsedMarkdown) -> Iterator[Code]:
    for event, where in parsed.events():
        if "Code" in event:
            yield Code(parsed.span(where), is_block=False)
        elif "Start" in event and (block := start_of(event, "CodeBlock")):
            language = block["Fenced"].partition(" ")[0].lower() if type(block) is dict else ""
            yield Code(parsed.span(where), True, language)
