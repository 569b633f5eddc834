"""The body as CommonMark. Parsing is expensive, so callers first make sure that a finding depends on it."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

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


def parseable_text(document: Document) -> str:
    """The parser refuses a lone surrogate, which an editor can send. This keeps every offset."""
    return document.text if document.text.isascii() else document.utf8.decode()


class ParsedMarkdown:
    """pulldown-cmark's events for a text, and the conversion of their UTF-8 byte ranges to spans."""

    def __init__(self, text: str, start: int = 0) -> None:
        """`start` is added to every offset."""
        self._start = start
        self._text = text
        self._data = self._text.encode()
        # Each byte of ASCII is a character, so there is nothing to count.
        strides = range(0, 0 if self._text.isascii() else len(self._data), _STRIDE)
        self._before_stride = [0, *accumulate(self._characters(at, at + _STRIDE) for at in strides)]

    def events(self) -> Iterator[tuple[Any, "Range"]]:
        """Parsing again is quicker than keeping them, and a hostile file has millions."""
        return parser().events_with_range(self._text)

    def definitions(self) -> "dict[str, LinkDef]":
        return parser().reference_definitions(self._text)

    def span(self, where: "Range") -> Span:
        return Span(self.offset(where["start"]), self.offset(where["end"]))

    def offset(self, byte: int) -> int:
        if self._text.isascii():
            return self._start + byte
        stride, rest = divmod(byte, _STRIDE)
        return self._start + self._before_stride[stride] + self._characters(byte - rest, byte)

    def _characters(self, start: int, end: int) -> int:
        return len(self._data[start:end].translate(None, _CONTINUATION_BYTES))


def parsed_body(document: Document) -> ParsedMarkdown:
    return ParsedMarkdown(document.body.of(document.derived(parseable_text)), document.body.start)


def start_of(event: Any, tag: str) -> Any:
    """The attributes of the element that the event starts, if it has that tag."""
    start = event.get("Start") if type(event) is dict else None
    return start.get(tag) if type(start) is dict else None
