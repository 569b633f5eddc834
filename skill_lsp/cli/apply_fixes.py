"""`check --fix` and `check --diff`."""

import difflib
import re
from collections.abc import Iterator

from skill_lsp.cli.options import from_here
from skill_lsp.cli.terminal import Painter, complain, printable
from skill_lsp.document.edits import Span
from skill_lsp.document.lines import BOM
from skill_lsp.document.source import Document
from skill_lsp.lint.atomic import write_atomically
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.fixing import fixed_text
from skill_lsp.lint.secrets import masked_excerpt
from skill_lsp.resolver.workspace import SkillFile

_LINE_STYLES = {"+": "good", "-": "error", "@": "dim"}


def write_fixes(checker: Checker, *, unsafe: bool) -> tuple[int, bool]:
    """How many files were changed, and whether any could not be."""
    fixed, failed = 0, False
    for file, _, text in _changes(checker, unsafe):
        try:
            write_atomically(file.path, text)
        except OSError as error:
            complain(f"`{from_here(file.path)}` could not be fixed, and is as it was: {error.strerror}.")
            failed = True
        else:
            fixed += 1
            checker.examine(file)
    checker.settle()
    return fixed, failed


def show_fixes(checker: Checker, *, unsafe: bool) -> int:
    """The exit status is 1 if there is anything to fix."""
    paint, status = Painter(), 0
    for file, document, text in _changes(checker, unsafe):
        status, path = 1, from_here(file.real)
        for line in difflib.unified_diff(
            _lines(document), _lines(Document(file.path, text)), f"a/{path}", f"b/{path}"
        ):
            content = line.rstrip("\r\n")
            # Tabs, a leading BOM and line ends are kept, so that the diff still applies.
            safe = "".join(
                piece if piece in ("\t", BOM) else printable(piece)
                for piece in re.split(f"([\t{BOM}])", content)
            )
            ending = line[len(content) :] if line.endswith("\n") else "\n\\ No newline at end of file\n"
            print(paint(safe, _LINE_STYLES[line[0]]) if line[0] in _LINE_STYLES else safe, end=ending)
    return status


def _changes(checker: Checker, unsafe: bool) -> Iterator[tuple[SkillFile, Document, str]]:
    for real, file in list(checker.files.items()):
        if any(finding.fix and (unsafe or finding.fix.safe) for finding in checker.reports[real].findings):
            document = checker.workspace.disk.read(file.path)
            if (text := fixed_text(checker.workspace, file, document, unsafe=unsafe)) != document.text:
                yield file, document, text


def _lines(document: Document) -> list[str]:
    return re.findall(r".*\n|.+", masked_excerpt(document, Span(0, len(document.text))))
