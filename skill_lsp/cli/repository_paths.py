"""Paths as a code host knows them: from the top of the repository, wherever the command was run."""

import os
from collections.abc import Iterable
from functools import cache

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, lineage, on_disk, parent, resolved, shown


class RepositoryPaths:
    def __init__(self, named: Iterable[str]) -> None:
        """`named` are the files and folders that were checked."""
        self._named = set(named)
        self._is_top = cache(lambda folder: os.path.lexists(f"{folder}/.git"))
        self._here = resolved(on_disk("."))
        self._own_top = next(filter(self._is_top, lineage(self._here)), None)
        self.of = cache(self._of)

    def _of(self, path: str) -> str:
        """Stays absolute if the file is neither in a repository nor under the working directory."""
        # Git keeps a link and not what is behind it, so a host can show a file only at its real path.
        spellings = (resolved(path), path)
        tops = [(self._own_top, spelling) for spelling in spellings]
        # A file that was not named, such as the user's own skill, must not look like one of the project's.
        if not self._named.isdisjoint(lineage(path)):
            tops += [(self._top_above(spelling), spelling) for spelling in spellings]
        tops += [(self._here, spelling) for spelling in spellings]
        for top, spelling in tops:
            if top is not None and is_within(spelling, top):
                return shown(spelling, top)
        return path

    def _top_above(self, path: str) -> str | None:
        tops = filter(self._is_top, lineage(parent(path)))
        return next((top for top in tops if not _is_submodule(top)), None)


def _is_submodule(top: str) -> bool:
    """A worktree's `.git` is a file too, but points into `worktrees`."""
    pointer = Disk().read(f"{top}/.git").text.strip()
    return "/modules/" in pointer and not parent(pointer).endswith("/worktrees")
