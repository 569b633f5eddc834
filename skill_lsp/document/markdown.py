"""The body as CommonMark. Parsing is dear, so callers first make sure that a finding depends on it."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from skill_lsp.document.edits import Span
from skill_lsp.document.source import Document

if TYPE_CHECKING:
    from pyromark import Markdown
    from pyromark.event import LinkDef, Range

_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_STRIDE = 512


@cache
def parser() -> "Markdown":
    from pyromark import Markdown, Options

    return Markdown(options=Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES)


class Parsed:
    """pulldown-cmark's events for the body, and the way from their ranges, in UTF-8 bytes, to spans."""

    def __init__(self, document: Document) -> None:
        self._start = document.body.start
        self._data = document.body.of(document.text).encode(errors="replace")
        strides = range(0, len(self._data), _STRIDE)
        self._before_stride = [0, *accumulate(self._characters(at, at + _STRIDE) for at in strides)]

    @cached_property
    def events(self) -> list[tuple[Any, "Range"]]:
        return list(parser().events_with_range(self._data.decode()))

    def definitions(self) -> "dict[str, LinkDef]":
        return parser().reference_definitions(self._data.decode())

    def span(self, where: "Range") -> Span:
        return Span(self.offset(where["start"]), self.offset(where["end"]))

    def offset(self, byte: int) -> int:
        stride, rest = divmod(byte, _STRIDE)
        return self._start + self._before_stride[stride] + self._characters(byte - rest, byte)

    def _characters(self, start: int, end: int) -> int:
        return len(self._data[start:end].translate(None, _CONTINUATION_BYTES))

    def elements(self, *tags: str) -> Iterator[tuple[str, dict[str, Any], int]]:
        """Each element with one of the tags: the tag, its attributes, and the index of its first event."""
        for index, (event, _) in enumerate(self.events):
            if type(event) is dict and type(start := event.get("Start")) is dict:
                ((tag, attributes),) = start.items()
                if tag in tags:
                    yield tag, attributes, index


class Code(NamedTuple):
    span: Span
    is_block: bool
    # The first word after a block's opening fence.
    language: str = ""


class CodeRegions(NamedTuple):
    regions: list[Code]

    def at(self, offset: int) -> Code | None:
        index = bisect_right(self.regions, offset, key=lambda region: region.span.start) - 1
        return self.regions[index] if index >= 0 and offset < self.regions[index].span.end else None


def code_regions(document: Document) -> CodeRegions:
    return CodeRegions(list(_code(document.derived(Parsed))))


def _code(parsed: Parsed) -> Iterator[Code]:
    for event, where in parsed.events:
        if type(event) is not dict:
            continue
        if "Code" in event:
            yield Code(parsed.span(where), is_block=False)
        elif type(start := event.get("Start")) is dict and (block := start.get("CodeBlock")):
            language = block["Fenced"].partition(" ")[0].lower() if type(block) is dict else ""
            yield Code(parsed.span(where), True, language)
