"""Finds the shell commands in a skill that use a given program."""

import re
from collections.abc import Iterable, Iterator

from skill_lsp.document.search import lines_with, present
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span


def logical_lines(document: Document, literals: Iterable[str]) -> Iterator[Span]:
    """The lines that have one of the literals, each with those that continue it."""
    done = 0
    found = present(document, literals)
    for line in lines_with(document.text, found) if found else ():
        if line.start >= done:
            rest = re.compile(r"(?:(?<=[\\|])\r?\n(?!\|)[^\r\n]*+)*+").match(document.text, line.end)
            done = rest.end() if rest else line.end
            yield Span(line.start, done)
