"""Finds literals in a file, so that patterns and parsers run only where there is something to see.

StringZilla's search is some fifteen times quicker than `in`, which is what lets every rule ask for its own.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from stringzilla import Str

from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import rest_of_line

Needle = TypeVar("Needle", bound=str | bytes)

_REACH = 200


def present(document: Document, literals: Iterable[Needle]) -> list[Needle]:
    return present_in(document.utf8, literals)


def present_in(data: bytes, literals: Iterable[Needle]) -> list[Needle]:
    return list(filter(Str(data).contains, literals))


def count_of(document: Document, literal: str) -> int:
    return int(Str(document.utf8).count(literal))


def occurrences(document: Document, literals: Iterable[str], start: int = 0) -> Iterator[tuple[str, int]]:
    """Each literal with each offset that it is at, one literal after another."""
    for literal in present(document, literals):
        offset = document.text.find(literal, start)
        while offset >= 0:
            yield literal, offset
            offset = document.text.find(literal, offset + len(literal))


def lines_with(text: str, literals: Iterable[str]) -> list[Span]:
    """In order, and each once. Ask `present` first."""
    lines = set()
    for literal in literals:
        done = 0
        while (offset := text.find(literal, done)) >= 0:
            start = max(text.rfind("\n", done, offset), text.rfind("\r", done, offset)) + 1
            lines.add(line := rest_of_line(text, start))
            done = line.end
    return sorted(lines)


def text_before(text: str, offset: int) -> str:
    """The line up to the offset. Only its last part, so that a giant line costs no more than another."""
    return text[max(offset - _REACH, 0) : offset].rpartition("\n")[2]


def text_after(text: str, offset: int) -> str:
    return text[offset : offset + _REACH].partition("\n")[0]
