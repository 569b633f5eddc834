"""What may be read and written. A project is untrusted, so its links must not reach the user's files."""

import os
from collections.abc import Collection, Iterable

from skill_lsp.files.paths import home_folder, is_within, lineage, name_of, parent, resolved

_SKILL_FILES = ("SKILL.md", "skill.md")


class Access:
    def __init__(
        self, opened: Iterable[str] = (), own: Iterable[str] = (), agent_folders: Collection[str] = ()
    ) -> None:
        """`opened` are the folders that the user works on, and `own` the user's own skills roots."""
        self._opened = frozenset(opened)
        self._own_roots = frozenset(own)
        # An agent keeps its settings beside its skills root.
        self._own_folders = frozenset(map(parent, self._own_roots))
        self._agent_folders = agent_folders
        self._home = home_folder()
        self._boundaries: dict[str, str | None] = {}

    def may_read(self, path: str, real: str) -> bool:
        """`real` is the path with every link followed."""
        if real == path or self.may_write(path, real):
            return True
        return name_of(real).lower() in _SKILL_FILES or self._is_in_linked_skill(path, real)

    def may_write(self, path: str, real: str) -> bool:
        return self.stays_in_project(parent(path), real)

    def stays_in_project(self, folder: str, real: str) -> bool:
        """Whether a link or a setting in the folder may lead to this real path."""
        boundary = self._boundary(folder)
        if boundary is None:
            return True
        top = resolved(boundary)
        return is_within(real, top) and not _is_private(real[len(top) :])

    def _boundary(self, folder: str) -> str | None:
        """The top of the project that holds the folder. None for the user's own files."""
        if folder not in self._boundaries:
            self._boundaries[folder] = self._find_boundary(folder)
        return self._boundaries[folder]

    def _find_boundary(self, folder: str) -> str | None:
        # The home folder is never a project, even if it is the working directory or a repository.
        steps = [step for step in lineage(folder) if not is_within(self._home, step)]
        for step in steps:
            if step in self._own_roots or step in self._own_folders:
                return None
            if os.path.lexists(f"{step}/.git"):
                return step
        bases = {parent(step) for step in steps if name_of(step) in self._agent_folders}
        outermost = next((step for step in reversed(steps) if step in self._opened or step in bases), None)
        return outermost or next(filter(_skill_file_in, steps), None)

    def _is_in_linked_skill(self, path: str, real: str) -> bool:
        """Whether the file really lies in the folder of the skill that it appears to belong to."""
        skill_file = next(filter(None, map(_skill_file_in, lineage(parent(path)))), None)
        if skill_file is None:
            return False
        folders = [resolved(parent(skill_file))]
        if name_of(real_skill := resolved(skill_file)).lower() in _SKILL_FILES:
            folders.append(parent(real_skill))
        home = resolved(self._home)
        return any(
            is_within(real, folder) and not is_within(home, folder) and not _is_private(real[len(folder) :])
            for folder in folders
        )


def _skill_file_in(folder: str) -> str | None:
    return next(filter(os.path.lexists, (f"{folder}/{name}" for name in _SKILL_FILES)), None)


def _is_private(relative: str) -> bool:
    """These lie in a project's folder and hold credentials, but are not part of what it publishes."""
    lowered = relative.lower()
    return "/.git/" in lowered or name_of(lowered).startswith(".env")
