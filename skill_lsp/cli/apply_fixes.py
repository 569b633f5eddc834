"""`check --fix` and `check --diff`."""

import difflib
import re
from collections.abc import Iterator

from skill_lsp.cli.options import from_here
from skill_lsp.cli.terminal import Painter, as_json, print_error, printable
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.fixes.fixer import Change, changes_to_write
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.text.lines import BOM
from skill_lsp.text.masking import masked

_LINE_STYLES = {"+": "good", "-": "error", "@": "dim"}


def write_fixes(
    checker: Checker, baselines: Baselines | None, *, unsafe: bool
) -> tuple[list[SkillFile], bool]:
    """For each file that was changed, the checked file that it belongs to; and whether any could not be."""
    fixed, failed = [], False
    for skill, _, original, text in changes_to_write(checker, baselines, unsafe=unsafe):
        try:
            checker.workspace.disk.write(original.path, text, replacing=original.utf8)
        except OSError as error:
            print_error(
                f"`{from_here(original.path)}` could not be fixed, and is unchanged: {error.strerror}."
            )
            # No fix is offered behind a link that leaves the project, so none has failed there.
            failed = failed or checker.workspace.disk.may_write(original.path)
        else:
            fixed.append(skill)
            checker.examine(skill)
    return fixed, failed


def show_fixes(checker: Checker, baselines: Baselines | None, *, unsafe: bool, as_json_text: bool) -> int:
    """The exit status is 1 if there is anything to fix."""
    may_write = checker.workspace.disk.may_write
    changes = [
        change
        for change in changes_to_write(checker, baselines, unsafe=unsafe)
        if may_write(change.original.path)
    ]
    lines = [line for change in changes for line in _diff(change)]
    if as_json_text:
        print(as_json({"diff": "".join(map("".join, lines))}))
    else:
        paint = Painter()
        for line, ending in lines:
            print(paint(line, _LINE_STYLES[line[0]]) if line[0] in _LINE_STYLES else line, end=ending)
    return int(bool(lines))


def _diff(change: Change) -> Iterator[tuple[str, str]]:
    """Each line, and its ending."""
    path = from_here(change.real)
    if change.skill.is_settings:
        # They may hold credentials of any form.
        yield printable(f"Files a/{path} and b/{path} differ"), "\n"
        return
    for line in difflib.unified_diff(
        _lines(change.original.text), _lines(change.text), f"a/{path}", f"b/{path}"
    ):
        content = line.rstrip("\r\n")
        # Tabs, a BOM and line ends are kept, so that the diff still applies.
        pieces = re.split(f"([\t{BOM}])", content)
        safe = "".join(piece if piece in ("\t", BOM) else printable(piece) for piece in pieces)
        yield safe, line[len(content) :] if line.endswith("\n") else "\n\\ No newline at end of file\n"


def _lines(text: str) -> list[str]:
    return re.findall(r".*\n|.+", masked(text))
