"""Looks for the files that a skill names, giving the same answer on disks that ignore case."""

from typing import NamedTuple

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import joined
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import did_you_mean

# In a larger folder, only a difference of case is looked for.
_MAX_SUGGESTIONS = 200


class MissingPath(NamedTuple):
    # What is wrong, as the end of a sentence about the path.
    flaw: str
    # The path that was probably meant.
    meant: str | None = None

    @property
    def remedy(self) -> str:
        return did_you_mean(self.meant) if self.meant else "Add the file, or fix the path."


_MISSING = MissingPath("does not exist")


class FileLookup:
    """For one check of one file, during which each folder is listed once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._names: dict[str, frozenset[str]] = {}

    def absence(self, folder: str, relative: str) -> MissingPath | None:
        """Why there is nothing at the path. A path with `..` is only tested for existence."""
        if "\\" in relative:
            forward = relative.replace("\\", "/")
            is_there = self.absence(folder, forward) is None
            return (
                MissingPath("has backslashes, which work only on Windows", forward) if is_there else _MISSING
            )
        if ".." in relative.split("/"):
            # Past a link, `..` means one thing to the system and another to a model that normalises the path.
            is_there = self._disk.exists(f"{folder}/{relative}") or self._disk.exists(
                joined(folder, relative)
            )
            return None if is_there else _MISSING
        meant = self._nearest(folder, relative)
        if meant is None or not self._disk.exists(f"{folder}/{meant}"):
            return _MISSING
        if meant == relative:
            return None
        if meant.lower() == relative.lower():
            return MissingPath("differs in case from the file's name, which matters on Linux", meant)
        return _MISSING._replace(meant=meant)

    def lacks_folder(self, folder: str, name: str) -> bool:
        return name not in (".", "..") and self._nearest_name(folder, name) is None

    def _nearest(self, folder: str, relative: str) -> str | None:
        found = []
        for name in relative.split("/"):
            known = name if name in ("", ".") else self._nearest_name(folder, name)
            if known is None:
                return None
            found.append(known)
            folder = folder if name in ("", ".") else f"{folder}/{known}"
        return "/".join(found)

    def _nearest_name(self, folder: str, name: str) -> str | None:
        if folder not in self._names:
            self._names[folder] = self._disk.names(folder)
        names = self._names[folder]
        if name in names:
            return name
        # A suggestion would show a name from behind a link that leaves the project.
        if len(names) > _MAX_SUGGESTIONS or not self._disk.may_read(folder):
            return min((other for other in names if other.lower() == name.lower()), default=None)
        return near_miss(name, sorted(names))
