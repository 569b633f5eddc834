"""Output in which a skill's text stays text, for a terminal and for a CI log, and its secrets stay hidden.

Every command prints through these functions, which mask before they escape.
"""

import json
import os
import re
import sys
from collections.abc import Collection, Sequence

from skill_lsp.text.masking import masked, masked_values, needs_masking
from skill_lsp.text.units import display_width

_STYLES = {
    "error": "1;31",
    "warning": "1;33",
    "info": "1;34",
    "bold": "1",
    "dim": "2",
    "good": "32",
}
_LEAST_WIDTH = 20
_VIRTUAL_TERMINAL_PROCESSING = 0x4


class CannotRun(Exception):
    """The command cannot do its work. The message is for the user."""


def printable(text: str) -> str:
    """One line, with nothing that a terminal or a CI runner would obey, or that a reader could not see."""
    text = masked(text)
    if not text.isprintable():
        text = "".join(c if c.isprintable() else "    " if c == "\t" else ascii(c)[1:-1] for c in text)
    if "##" in text:
        # GitHub Actions and Azure Pipelines obey these anywhere in a line.
        text = re.sub(r"##(?=(?:vso)?\[)", r"#\\#", text)
    # And GitHub Actions obeys this at the start of one.
    return text.replace("::", r"\::", 1) if text.lstrip().startswith("::") else text


def as_json(value: object, *, indent: int | None = 2, exact: bool = False) -> str:
    """With `exact`, for a program that needs the exact text, no secret is masked."""
    text = json.dumps(value, indent=indent)
    if not exact and needs_masking(text):
        text = json.dumps(masked_values(value), indent=indent)
    return text.replace("##[", r"#\u0023[").replace("##vso[", r"#\u0023vso[")


def as_json_records(value: object, *first_keys: str) -> str:
    """Each object that starts with one of the keys starts a line: quick to write, and easy to read."""
    text = as_json(value, indent=None)
    for key in first_keys:
        # Inside a string the quotes would be escaped, so this can only be the start of an object.
        text = text.replace(f'{{"{key}":', f'\n{{"{key}":')
    return text


def uses_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    is_shown = sys.stdout.isatty() and os.environ.get("TERM") != "dumb" and _enable_escapes()
    return is_shown or bool(os.environ.get("FORCE_COLOR"))


def _enable_escapes() -> bool:
    """A Windows console prints escape sequences as text until it is asked to obey them."""
    if sys.platform == "win32":
        import msvcrt
        from ctypes import byref, windll, wintypes

        console, mode = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdout.fileno())), wintypes.DWORD()
        return bool(
            windll.kernel32.GetConsoleMode(console, byref(mode))
            and windll.kernel32.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING)
        )
    return True


class Painter:
    def __init__(self) -> None:
        self._is_on = uses_colour()

    def __call__(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._is_on and text else text


def terminal_width() -> int | None:
    """None if the output goes to a file or a program, and `$COLUMNS` is not set."""
    import shutil

    return shutil.get_terminal_size((0, 0)).columns or None


def wrapped(
    text: str, indent: str = "", hanging: str | None = None, *, usual_width: int = sys.maxsize
) -> str:
    """One paragraph, broken at spaces to fit the terminal. `hanging` indents the lines after the first.

    `usual_width` applies where there is no terminal.
    """
    import textwrap

    hanging = indent if hanging is None else hanging
    # Masked whole, since a secret may be known by the word before it. Escaped by line, as a log reads it.
    lines = textwrap.wrap(
        printable(text),
        max((terminal_width() or usual_width) - len(hanging), _LEAST_WIDTH),
        break_long_words=False,
        break_on_hyphens=False,
    )
    return indent + f"\n{hanging}".join(map(printable, lines))


def table(
    headings: Sequence[str],
    rows: Sequence[Sequence[str]],
    *,
    fitted: int | None = None,
    right: Collection[str] = (),
) -> str:
    """Columns that are empty in every row are left out.

    From the column `fitted` on, one for which the terminal has no room goes on a line below each row.
    `right` has the headings of the columns that are aligned to the right.
    """
    kept = [index for index in range(len(headings)) if any(row[index] for row in rows)]
    lines = [[printable(row[index]) for index in kept] for row in [headings, *rows]]
    widths = [max(map(display_width, column)) for column in zip(*lines, strict=True)]
    below: list[int] = []
    room = terminal_width() if fitted is not None else None
    while room and kept and kept[-1] >= (fitted or 0) and sum(widths) + 2 * (len(widths) - 1) > room:
        below.insert(0, kept.pop())
        widths.pop()

    def pad(cell: str, size: int, index: int) -> str:
        space = " " * (size - display_width(cell))
        return space + cell if headings[index] in right else cell + space

    padded = ["  ".join(map(pad, line, widths, kept)).rstrip() for line in lines]
    shown = [Painter()(padded[0], "dim")]
    for line, row in zip(padded[1:], rows, strict=True):
        shown += [
            line,
            *(wrapped(f"{headings[index]}: {row[index]}", "    ") for index in below if row[index]),
        ]
    return "\n".join(shown)


def quoted_block(text: str) -> str:
    """Several lines of a skill's text, each behind a bar."""
    lines = re.split(r"\r?\n", masked(text).rstrip("\r\n"))
    return "\n".join(f"  | {printable(line)}".rstrip() for line in lines)


def print_error(message: str) -> None:
    print(f"skill-lsp: {printable(message)}", file=sys.stderr, flush=True)
