"""The frontmatter's keys as its indentation shows them, which works even while the YAML is half typed."""

import re
from collections.abc import Iterator

from skill_lsp.document.frontmatter.fences import OWN_LINES, Fences
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import line_around
from skill_lsp.text.records import NamedTuple

Path = tuple[str | int, ...]

_LINE = (
    r"(?P<indent>[ \t]*)(?P<dashes>(?:-(?: +|$)){0,8})"
    r"""(?:(?P<quote>["']?)(?P<key>[\w.-]++)(?P=quote) *:(?: +|$))?"""
)
_CLOSED_OR_NOT = Fences(OWN_LINES.opener, OWN_LINES.closer, open_ended=True)
# No real header is this long, but one that is not closed includes the whole body.
_MAX_LINES = 5000


class Slot(NamedTuple):
    """A key or a list's item."""

    path: Path
    # The key, or the item's dash.
    head: Span
    # What is written after it, up to the last line that belongs to it.
    value: Span


class HeaderCursor(NamedTuple):
    # Of the key whose value is being written, or else of the map or item that the line would belong to.
    path: Path
    is_value: bool
    # What has been typed of the key or the value, on this line.
    typed: Span


def header_span(document: Document) -> Span | None:
    """Frontmatter that is not closed yet runs to the end."""
    split = document.split(_CLOSED_OR_NOT)
    return split.header if split else None


def outline(document: Document, without: Span | None = None) -> list[Slot]:
    """In the order of the text. `without` is a line to leave out."""
    reader = _OutlineReader(document.text)
    for line in _lines(document.text, header_span(document) or Span(0, 0)):
        if line != without:
            reader.read(line)
    return reader.slots


def cursor_at(document: Document, offset: int) -> HeaderCursor | None:
    """None outside the frontmatter, and in a comment."""
    text, header = document.text, header_span(document)
    start = line_around(text, offset).start
    if header is None or not header.holds(offset) or re.search(r"(?:^|\s)#", text[start:offset]):
        return None
    if offset == document.body.start > 0 or text.startswith("---", start):
        return None
    reader = _OutlineReader(text)
    for line in _lines(text, Span(header.start, start)):
        reader.read(line)
    return reader.read(Span(start, offset))


def _lines(text: str, within: Span) -> Iterator[Span]:
    filled = re.compile(r"(?m)^[ \t]*+[^#\s][^\r\n]*").finditer(text, *within)
    return (Span(*line.span()) for line, _ in zip(filled, range(_MAX_LINES), strict=False))


class _Open(NamedTuple):
    # Twice the column, and one more for a dash, which may stand in its key's column.
    level: int
    slot: int
    # Deeper lines continue its value, and hold no keys.
    is_text: bool


class _OutlineReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self.slots: list[Slot] = []
        self._open: list[_Open] = []
        self._item_counts: dict[Path, int] = {}

    def read(self, line: Span) -> HeaderCursor:
        """Read a line, and say where a cursor at its end would be."""
        parts = re.compile(_LINE).match(self._text, *line)
        assert parts is not None
        indent = len(parts["indent"])
        self._close(2 * indent + bool(parts["dashes"]))
        if self._open and self._open[-1].is_text:
            self._extend(line.end)
            return HeaderCursor(self._path, True, Span(parts.end("indent"), line.end))
        rest = Span(parts.end(), line.end)
        for dash in re.compile("-").finditer(self._text, *parts.span("dashes")):
            index = self._item_counts[self._path] = self._item_counts.get(self._path, -1) + 1
            is_text = not parts["key"] and rest.of(self._text).startswith(tuple("\"'|>[{"))
            self._add(index, 2 * (dash.start() - line.start) + 1, Span(*dash.span()), rest.start, is_text)
        if parts["key"]:
            is_text = not re.fullmatch(r"(?:&\S++ *+)?(?:#.*)?", rest.of(self._text))
            level = 2 * (parts.end("dashes") - line.start)
            self._add(parts["key"], level, Span(*parts.span("key")), rest.start, is_text)
        self._extend(line.end)
        return HeaderCursor(self._path, bool(parts["key"] or (self._open and self._open[-1].is_text)), rest)

    @property
    def _path(self) -> Path:
        return self.slots[self._open[-1].slot].path if self._open else ()

    def _close(self, level: int) -> None:
        while self._open and self._open[-1].level >= level:
            self._open.pop()

    def _add(self, step: str | int, level: int, head: Span, value_start: int, is_text: bool) -> None:
        self.slots.append(Slot((*self._path, step), head, Span(value_start, value_start)))
        self._open.append(_Open(level, len(self.slots) - 1, is_text))

    def _extend(self, end: int) -> None:
        for _, index, _ in self._open:
            path, head, value = self.slots[index]
            self.slots[index] = Slot(path, head, Span(value.start, end))
