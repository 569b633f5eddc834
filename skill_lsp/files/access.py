"""What may be read and written. A project is untrusted, so its links must not reach the user's files."""

import os
from collections.abc import Collection, Iterable, Iterator

from skill_lsp.files.git import main_checkout
from skill_lsp.files.paths import all_within, home_folder, is_within, lineage, name_of, parent, resolved
from skill_lsp.text.records import NamedTuple

_SKILL_FILES = ("SKILL.md", "skill.md")


class Signs(NamedTuple):
    """Names that show where a project starts when it is not a repository."""

    agent_folders: Collection[str] = ()
    # Files and folders that make their own folder a plugin.
    manifests: Collection[str] = ()


class Access:
    def __init__(
        self, opened: Iterable[str] = (), own: Iterable[str] = (), signs: Signs | None = None
    ) -> None:
        """`opened` are the folders that the user works on, and `own` the user's own skills roots."""
        self._opened = frozenset(opened)
        # An agent keeps its settings beside its skills root.
        self._own = frozenset(folder for root in own for folder in (root, parent(root)))
        self._signs = signs or Signs()
        self._home = home_folder()
        self._boundaries: dict[str, str | None] = {}

    def may_read(self, path: str, real: str) -> bool:
        """`real` is the path with every link followed."""
        if real == path or name_of(real).lower() in _SKILL_FILES or self.may_write(path, real):
            return True
        return any(_holds(folder, real) for folder in self._readable_folders(path))

    def may_write(self, path: str, real: str) -> bool:
        # With no link on the way, the file is inside any project that holds its folder.
        return (real == path and _holds("", real)) or self.stays_in_project(parent(path), real)

    def stays_in_project(self, folder: str, real: str) -> bool:
        """Whether a link or a setting in the folder may lead to this real path."""
        boundary = self._boundary(folder)
        return boundary is None or _holds(resolved(boundary), real)

    def may_follow(self, folder: str, path: str) -> bool:
        """Whether a path that is written in a file of the folder, perhaps with `..`, stays in its project.

        `path` is normalised, with its links kept. Reading and writing judge those.
        """
        if is_within(path, folder):
            return True
        boundary = self._boundary(folder)
        return boundary is None or _holds(boundary, path)

    def forget_below(self, places: Collection[str]) -> None:
        for folder in all_within(self._boundaries, places):
            del self._boundaries[folder]

    def _boundary(self, folder: str) -> str | None:
        """The top of the project that holds the folder. None for the user's own files."""
        if folder not in self._boundaries:
            self._boundaries[folder] = self._find_boundary(folder)
        return self._boundaries[folder]

    def _find_boundary(self, folder: str) -> str | None:
        """It goes down from the top, so that nothing behind a project's link can move the boundary."""
        boundary = None
        is_own = is_opened = False
        steps = list(lineage(folder))[::-1]
        for step, below in zip(steps, [*steps[1:], ""], strict=True):
            is_opened = is_opened or step in self._opened
            if is_within(self._home, step):
                # The home folder is never a project, even if it is the working directory or a repository.
                continue
            if boundary is not None and not is_within(resolved(step), resolved(boundary)):
                break
            if step in self._own:
                boundary, is_own = None, True
            elif os.path.lexists(f"{step}/.git"):
                return step
            elif parent(step) == self._home and name_of(step).startswith(".") and step not in self._opened:
                # Other programs keep the user's settings here.
                is_opened = False
            elif boundary is None and self._is_plugin(step):
                boundary = step
            elif boundary is None and not is_own:
                is_top = is_opened or name_of(below) in self._signs.agent_folders or _skill_file_in(step)
                boundary = step if is_top else None
        return boundary

    def _is_plugin(self, folder: str) -> bool:
        return any(os.path.lexists(f"{folder}/{name}") for name in self._signs.manifests)

    def _readable_folders(self, path: str) -> Iterator[str]:
        """The real folders outside its project that a link at this path may be read from."""
        folders = []
        skill_file = next(filter(None, map(_skill_file_in, lineage(parent(path)))), None)
        if skill_file and os.path.isfile(skill_file):
            folders.append(resolved(parent(skill_file)))
            if name_of(real_skill := resolved(skill_file)).lower() in _SKILL_FILES:
                folders.append(parent(real_skill))
        if (boundary := self._boundary(parent(path))) and (checkout := main_checkout(boundary)):
            folders.append(checkout)
        return (folder for folder in folders if not is_within(resolved(self._home), folder))


def _skill_file_in(folder: str) -> str | None:
    return next(filter(os.path.lexists, (f"{folder}/{name}" for name in _SKILL_FILES)), None)


def _holds(folder: str, real: str) -> bool:
    """`.git` and `.env` lie in a project's folder and hold credentials, but are no part of its content."""
    inner = real[len(folder) :].lower()
    return is_within(real, folder) and "/.git/" not in inner and not name_of(inner).startswith(".env")
