"""Offsets to lines and columns, and back. Only LF, CRLF and CR end a line, as in editors."""

import re
from bisect import bisect_right
from itertools import accumulate

from skill_lsp.text.edits import Span

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")


class LineIndex:
    """Lines and columns count from 0, in code points. A BOM has no column."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [int(text.startswith(BOM))]
        self._is_whole = False

    def position(self, offset: int) -> tuple[int, int]:
        starts = self._starts
        if starts[-1] <= offset:
            self._index_past(offset)
        line = max(bisect_right(starts, offset) - 1, 0)
        return line, max(offset - starts[line], 0)

    def line_span(self, line: int) -> Span:
        """The line without its ending. Past the last line, the empty span at the end of the text."""
        if len(self._starts) <= line:
            self._index_past(len(self._text))
        start = self._starts[line] if line < len(self._starts) else len(self._text)
        return rest_of_line(self._text, start)

    def _index_past(self, offset: int) -> None:
        """Most questions are about the frontmatter, so the text is indexed only as far as needed."""
        if self._is_whole:
            return
        line_end = LINE_END.search(self._text, offset)
        self._is_whole = line_end is None
        done = self._starts.pop()
        # Bytes, unlike text, split only where editors do, and this encoding keeps every length.
        unread = self._text[done : line_end.end() if line_end else None].encode("ascii", "replace")
        self._starts += accumulate(map(len, unread.splitlines(keepends=True)), initial=done)
        if unread and unread[-1] not in b"\r\n":
            self._starts.pop()

    def offset(self, line: int, column: int) -> int:
        start, end = self.line_span(line)
        return min(start + column, end)


def rest_of_line(text: str, offset: int) -> Span:
    line_end = LINE_END.search(text, offset)
    return Span(offset, line_end.start() if line_end else len(text))


def line_around(text: str, offset: int) -> Span:
    start = text.rfind("\n", 0, offset) + 1
    return rest_of_line(text, max(start, text.rfind("\r", start, offset) + 1))


def line_ending(text: str) -> str:
    """The ending that new lines in this text should have."""
    first = LINE_END.search(text)
    return first[0] if first else "\n"
