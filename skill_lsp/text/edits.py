"""Spans of text, edits to them, and the mapping from edited text back to the original."""

from bisect import bisect_right
from collections.abc import Iterable

from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code


class Span(NamedTuple):
    """A half-open range of code points."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, offset: int) -> bool:
        """Whether a cursor at `offset` touches the span."""
        return self.start <= offset <= self.end

    def touches(self, other: "Span") -> bool:
        return self.start <= other.end and other.start <= self.end

    def moved(self, distance: int) -> "Span":
        return Span(self.start + distance, self.end + distance)


class Edit(NamedTuple):
    span: Span
    text: str


class Fix(NamedTuple):
    """Edits that remove a problem. A safe fix keeps what the author meant, and what the agents read.

    A rule only proposes one. `lint/fixes/fixer.py` decides whether it is offered, and whether it stays safe.
    """

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False

    @staticmethod
    def replacing(span: Span, text: str, title: str, *, safe: bool = False) -> "Fix":
        return Fix(title, (Edit(span, text),), safe)

    @staticmethod
    def changing(span: Span, meant: str, *, safe: bool = False) -> "Fix":
        return Fix.replacing(span, meant, f"Change to {code(meant)}", safe=safe)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap."""
    pieces = []
    done = 0
    for (start, end), replacement in sorted(edits):
        pieces += [text[done:start], replacement]
        done = end
    return "".join([*pieces, text[done:]])


class Excerpt:
    """Text taken from a file, perhaps rewritten since, whose offsets map back to the file."""

    __slots__ = ("_moves", "_origin", "text")

    def __init__(self, text: str, origin: "int | Excerpt" = 0) -> None:
        self.text = text
        self._origin = origin
        self._moves: list[tuple[Span, Span]] = []

    def edited(self, edits: Iterable[Edit]) -> "Excerpt":
        ordered = sorted(edits)
        if not ordered:
            return self
        result = Excerpt(apply_edits(self.text, ordered), self)
        growth = 0
        for old, replacement in ordered:
            start = old.start + growth
            result._moves.append((Span(start, start + len(replacement)), old))
            growth += len(replacement) - (old.end - old.start)
        return result

    def locate(self, start: int, end: int) -> Span:
        """The span in the file. Text that an edit wrote maps to the whole of what it replaced."""
        if isinstance(self._origin, int):
            return Span(start + self._origin, end + self._origin)
        first = self._before_edits(start, is_end=False)
        return self._origin.locate(first, max(first, self._before_edits(end, is_end=True)))

    def _before_edits(self, offset: int, *, is_end: bool) -> int:
        index = bisect_right(self._moves, offset - is_end, key=lambda move: move[0].start) - 1
        if index < 0:
            return offset
        new, old = self._moves[index]
        if offset >= new.end:
            return old.end + offset - new.end
        return old.end if is_end else old.start
