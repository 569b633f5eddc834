"""Two views of the disk: one that remembers what was asked of it, and one that shows only a little."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk, Listing
from skill_lsp.files.paths import absolute, is_within, lineage, name_of, parent, resolved
from skill_lsp.targets.discovery.roots import SKILL_FILE

# The reader of files that decide which skills there are, or how they stand together.
LAYOUT = ""
_LAYOUT_SUFFIXES = (
    ".md",
    ".markdown",
    ".mdx",
    ".md.txt",
    ".yaml",
    ".yml",
    ".json",
    ".toml",
    ".git",
    ".gitignore",
)
# So many files and folders can be read in the time of a keystroke or two.
_GLIMPSE_ENTRIES = 150


class TrackedDisk(Disk):
    def __init__(self) -> None:
        super().__init__()
        # The state of each file and folder when it was first looked at.
        self.stamps: dict[str, int | None] = {}
        # By a file's real path, the other skills whose findings rest on it.
        self.readers: dict[str, set[str]] = {}
        self._reader: str | None = None

    @contextmanager
    def reading_for(self, reader: str) -> Iterator[None]:
        outer, self._reader = self._reader, reader
        try:
            yield
        finally:
            self._reader = outer

    def depend_on(self, path: str) -> None:
        if self._reader is None:
            return
        if path not in self.stamps:
            self.stamps[path] = _stamp(path)
        if (real := self.real(path)) != self._reader:
            self.readers.setdefault(real, set()).add(self._reader)

    def read(self, path: str) -> Document:
        self.depend_on(path)
        return super().read(path)

    def exists(self, path: str) -> bool:
        self._note_written(path)
        return super().exists(path) or any(is_within(name, absolute(path)) for name in self._buffers)

    def is_executable(self, path: str) -> bool:
        self._note_written(path)
        return super().is_executable(path)

    def names(self, folder: str) -> frozenset[str]:
        self._note_written(folder)
        return super().names(absolute(folder + "/"))

    def _note_written(self, path: str) -> None:
        """A path from a skill's text may hold anything."""
        with suppress(ValueError):
            self.depend_on(absolute(path + "/"))

    def _list(self, folder: str) -> Listing:
        self.stamps.setdefault(folder, _stamp(folder))
        listing = super()._list(folder)
        for name in listing.dangling:
            self.stamps.setdefault(f"{folder}/{name}", None)
        return listing

    def restamp(self, path: str) -> bool:
        """Whether a path that was looked at has changed since."""
        if path not in self.stamps:
            return False
        before, self.stamps[path] = self.stamps[path], _stamp(path)
        return before != self.stamps[path]

    def list_again(self, paths: Iterable[str]) -> dict[str, bool]:
        """What events at these paths have added, removed or relinked in the folders that were listed.

        Each comes with whether it is a plain file that can be neither a skill nor anyone's settings.
        """
        entries: dict[str, bool] = {}
        folders: set[str] = set()
        for path in paths:
            above = next((step for step in lineage(parent(path)) if step in self._listings), path)
            if above == parent(path) and name_of(path) in self._listings[above].links:
                entries[path] = False
            folders |= {path, above}
        for folder in folders & self._listings.keys():
            before, after = self._listings[folder], self._list(folder)
            self._listings[folder] = after
            if before.error != after.error:
                entries[folder] = False
            for name in set(before.files) ^ set(after.files):
                entries.setdefault(f"{folder}/{name}", not name.lower().endswith(_LAYOUT_SUFFIXES))
            for old, new in (
                (before.folders, after.folders),
                (before.links, after.links),
                (before.dangling, after.dangling),
            ):
                entries |= {f"{folder}/{name}": False for name in set(old) ^ set(new)}
        return entries


class Glimpse(TrackedDisk):
    """Lists only so many skills, and after that only those on the way to the wanted paths."""

    def __init__(self, wanted: Iterable[str]) -> None:
        super().__init__()
        self._ways = {step for path in wanted for name in (path, resolved(path)) for step in lineage(name)}
        self._allowance = _GLIMPSE_ENTRIES
        self._shown: dict[str, Listing] = {}
        # The folders of which something is left out.
        self.trimmed: set[str] = set()

    def listing(self, folder: str) -> Listing:
        if folder not in self._shown:
            self._shown[folder] = self._trim(folder, super().listing(folder))
        return self._shown[folder]

    def list_again(self, paths: Iterable[str]) -> dict[str, bool]:
        entries = super().list_again(paths)
        for entry in entries:
            self._shown.pop(parent(entry), None)
        return entries

    def _trim(self, folder: str, listing: Listing) -> Listing:
        flat = [name for name in listing.files if name.endswith(".md") and name != SKILL_FILE]
        spare = {n for n in (*listing.folders, *flat) if n[0] != "." and f"{folder}/{n}" not in self._ways}
        is_on_the_way = folder in self._ways
        if len(spare) <= (_GLIMPSE_ENTRIES if is_on_the_way else self._allowance):
            self._allowance -= 0 if is_on_the_way else len(spare)
            return listing
        self.trimmed.add(folder)
        folders, files = (
            tuple(n for n in names if n not in spare) for names in (listing.folders, listing.files)
        )
        return listing._replace(folders=folders, files=files)


def _stamp(path: str) -> int | None:
    try:
        status = os.stat(path or "/")
    except (OSError, ValueError):
        return None
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
