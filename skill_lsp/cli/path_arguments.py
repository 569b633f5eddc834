"""Paths from the command line. Windows' shells pass them as typed, so `~` and wildcards are expanded here."""

import os
import re
from collections.abc import Iterable

from skill_lsp.files.paths import absolute, all_on_disk, on_disk
from skill_lsp.resolver.ignore import NEVER_ENTERED


def path_argument(typed: str) -> str:
    """An empty value, as from an unset variable, stays empty."""
    return on_disk(_expanded(typed)) if typed else ""


def path_arguments(typed: Iterable[str]) -> list[str]:
    """A pattern that matches nothing is kept, as a shell keeps it, for the command to report."""
    paths = map(_expanded, typed)
    return all_on_disk(match for path in paths for match in _matches(path) or [path])


def _expanded(typed: str) -> str:
    if os.name == "nt":
        # In `"my skills\"`, which PowerShell's completion produces, the backslash escapes the quote.
        typed = typed.removesuffix('"')
    return absolute(typed if os.path.lexists(typed) else os.path.expanduser(typed))


def _matches(path: str) -> list[str]:
    """Only `*`, `**` and `?` are special. They match dot-folders too, since that is where skills are."""
    wildcard = re.search(r"[*?]", path)
    if wildcard is None or os.path.lexists(path):
        return []
    from wcmatch import glob

    start = path.rindex("/", 0, wildcard.start()) + 1
    folder, pattern = path[:start], re.sub(r"[\[\\]", r"\\\g<0>", path[start:])
    unwanted = set(NEVER_ENTERED).difference(pattern.split("/"))
    found = glob.iglob(pattern, flags=glob.GLOBSTAR | glob.DOTGLOB, root_dir=folder)
    return sorted(folder + match for match in found if unwanted.isdisjoint(match.split(os.sep)))
