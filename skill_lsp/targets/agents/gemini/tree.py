"""The tree of a skill's files that Gemini CLI sends with its instructions."""

import os
from collections import deque
from collections.abc import Iterator

from skill_lsp.text.javascript import locale_order

_MAX_ITEMS = 200
_UNOPENED = ("node_modules", ".git", "dist", "__pycache__")
_MORE = "..."

# Each row is a label, and the rows below it.
Rows = list[tuple[str, "Rows"]]


def folder_tree(folder: str) -> str:
    rows, is_partial = _rows(folder)
    summary = f"Showing up to {_MAX_ITEMS} items (files + folders)."
    if is_partial:
        summary += (
            f" Folders or files indicated with {_MORE} contain more items not shown, were ignored,"
            f" or the display limit ({_MAX_ITEMS} items) was reached."
        )
    return f"{summary}\n\n{folder}/\n" + "\n".join(_drawn(rows, ""))


def _rows(top: str) -> tuple[Rows, bool]:
    """Breadth first, files before folders, until the limit."""
    top_rows: Rows = []
    pending = deque([(top, top_rows)])
    room, is_partial = _MAX_ITEMS, False
    while pending and room:
        folder, rows = pending.popleft()
        for names, are_folders in zip(_contents(folder), (False, True), strict=True):
            for name in names[:room]:
                if not are_folders:
                    rows.append((name, []))
                elif name in _UNOPENED:
                    rows.append((f"{name}/{_MORE}", []))
                    is_partial = True
                else:
                    rows.append((f"{name}/", []))
                    pending.append((f"{folder}/{name}", rows[-1][1]))
            if len(names) > room:
                rows.append((_MORE, []))
                is_partial = True
            room = max(room - len(names), 0)
    return top_rows, is_partial


def _contents(folder: str) -> tuple[list[str], list[str]]:
    """The files and the folders. Links are neither."""
    try:
        with os.scandir(folder) as found:
            entries = sorted(found, key=lambda entry: locale_order(entry.name))
    except OSError:
        return [], []
    return (
        [entry.name for entry in entries if entry.is_file(follow_symlinks=False)],
        [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)],
    )


def _drawn(rows: Rows, indent: str) -> Iterator[str]:
    for number, (label, below) in enumerate(rows, 1):
        # The last file that fits closes the branch too, although the dots follow it.
        is_last = number == len(rows) or (rows[number:] == [(_MORE, [])] and "/" not in label)
        yield indent + ("└───" if is_last else "├───") + label
        yield from _drawn(below, indent + ("    " if is_last else "│   "))
