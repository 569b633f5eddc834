"""Two views of the disk: one that records what depends on each path, and one that lists few skills."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Literal

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk, Listing
from skill_lsp.files.paths import absolute, is_within, lineage, name_of, parent, resolved
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.text.limits import MAX_FILE_BYTES

# Stands in for a skill as the reader of files that decide which skills there are and how they rank.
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
# This many files and folders can be read in the time of a keystroke or two.
_MAX_PARTIAL_ENTRIES = 150
_MAX_KEPT_DOCUMENTS = 400


class TrackedDisk(Disk):
    def __init__(self) -> None:
        super().__init__()
        # The state of each file and folder when it was first looked at.
        self.stamps: dict[str, int | None] = {}
        # By a file's real path, the other skills whose findings depend on it.
        self.readers: dict[str, set[str]] = {}
        self._reader: str | None = None
        # Each edit of a skill checks its other files again, which then need not be read or parsed again.
        self._read_saved = lru_cache(_MAX_KEPT_DOCUMENTS)(lambda path, _stamp: Disk.read(self, path))

    @contextmanager
    def reading_for(self, reader: str) -> Iterator[None]:
        outer, self._reader = self._reader, reader
        try:
            yield
        finally:
            self._reader = outer

    def depend_on(self, path: str) -> None:
        if path not in self.stamps:
            self.stamps[path] = _stamp(path)
        if self._reader is not None and (real := self.real(path)) != self._reader:
            self.readers.setdefault(real, set()).add(self._reader)

    def read(self, path: str) -> Document:
        self.depend_on(path)
        if self.real(path) in self._real_buffers:
            return super().read(path)
        return self._read_saved(path, _stamp(path))

    def read_bytes(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        self.depend_on(path)
        return super().read_bytes(path, limit)

    def listing(self, folder: str) -> Listing:
        # The folders above a skill are listed only to find the layout, and `list_again` covers that.
        if self._reader and not parent(self._reader).startswith(folder + "/"):
            self.depend_on(folder)
        return super().listing(folder)

    def exists(self, path: str) -> bool:
        self._depend_on_untrusted(path)
        return super().exists(path) or any(is_within(name, absolute(path)) for name in self._buffers)

    def kind_of(self, path: str) -> Literal["file", "folder"] | None:
        self.depend_on(path)
        return super().kind_of(path)

    def is_executable(self, path: str) -> bool:
        self._depend_on_untrusted(path)
        return super().is_executable(path)

    def names(self, folder: str) -> frozenset[str]:
        self._depend_on_untrusted(folder)
        return super().names(absolute(folder + "/"))

    def _depend_on_untrusted(self, path: str) -> None:
        """A path from a skill's text may be relative, or hold a character that no path can."""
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
            # Two quick writes can leave the same stamp.
            self._read_saved.cache_clear()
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


class PartialDisk(TrackedDisk):
    """Keeps the first diagnostics quick in a large workspace.

    Once it has listed its allowance of skills, it lists only those that lead to the `wanted` paths.
    """

    def __init__(self, wanted: Iterable[str]) -> None:
        super().__init__()
        self._wanted = {step for path in wanted for name in (path, resolved(path)) for step in lineage(name)}
        self._allowance = _MAX_PARTIAL_ENTRIES
        self._shown: dict[str, Listing] = {}
        # The folders whose listings leave something out.
        self.trimmed: set[str] = set()

    def listing(self, folder: str) -> Listing:
        listing = super().listing(folder)
        if folder not in self._shown:
            self._shown[folder] = self._trim(folder, listing)
        return self._shown[folder]

    def list_again(self, paths: Iterable[str]) -> dict[str, bool]:
        entries = super().list_again(paths)
        for entry in entries:
            self._shown.pop(parent(entry), None)
        return entries

    def _trim(self, folder: str, listing: Listing) -> Listing:
        flat = [name for name in listing.files if name.endswith(".md") and name != SKILL_FILE]
        optional = {
            name
            for name in (*listing.folders, *flat)
            if not name.startswith(".") and f"{folder}/{name}" not in self._wanted
        }
        if folder in self._wanted:
            if len(optional) <= _MAX_PARTIAL_ENTRIES:
                return listing
        elif len(optional) <= self._allowance:
            self._allowance -= len(optional)
            return listing
        self.trimmed.add(folder)
        return listing._replace(
            folders=tuple(name for name in listing.folders if name not in optional),
            files=tuple(name for name in listing.files if name not in optional),
        )


def _stamp(path: str) -> int | None:
    try:
        status = os.stat(path or "/")
    except (OSError, ValueError):
        return None
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
