"""The core's offsets to the editor's positions, and back. Nothing else converts them."""

from collections.abc import Iterable

from lsprotocol import types

from skill_lsp.document.source import Document
from skill_lsp.text.edits import Edit, Span
from skill_lsp.text.lines import BOM
from skill_lsp.text.units import Unit, cut, measure

UNITS: dict[str, Unit] = {"utf-8": "bytes", "utf-16": "utf-16", "utf-32": "code-points"}


class Positions:
    """`shows_bom`: the editor has left the BOM in its buffer, where it takes up a column."""

    def __init__(self, document: Document, unit: Unit, *, shows_bom: bool = False) -> None:
        self._text = document.text
        self._lines = document.lines
        self._unit = unit
        self._shows_bom = shows_bom and document.text.startswith(BOM)
        # The last offset and its column, so that a walk along one giant line stays linear.
        self._last = (-1, 0)

    def position(self, offset: int) -> types.Position:
        line, column = self._lines.position(offset)
        start = 0 if self._shows_bom and not line else offset - column
        known, character = self._last if start <= self._last[0] <= offset and line else (start, 0)
        character += measure(self._text[known:offset], self._unit)
        self._last = offset, character
        return types.Position(line, character)

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def line(self, offset: int) -> int:
        return self._lines.position(offset)[0]

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        start, end = self._lines.line_span(position.line)
        start = 0 if self._shows_bom and not position.line else start
        return start + len(cut(self._text[start:end], position.character, self._unit))

    def span(self, where: types.Range) -> Span:
        return Span(*sorted((self.offset(where.start), self.offset(where.end))))

    def edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        """Without those that the buffer cannot show, such as the removal of a hidden BOM."""
        converted = (types.TextEdit(self.range(span), text) for span, text in sorted(edits))
        return [edit for edit in converted if edit.new_text or edit.range.start != edit.range.end]
