"""The disk as it would be with another commit checked out in the same place.

The paths must stay the same, because some agents put them in a listing that has a budget.
"""

import os
from collections.abc import Collection
from contextlib import suppress

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk, Listing, Unreadable, link_leaves_project, too_large
from skill_lsp.files.paths import is_within, joined, lineage, name_of, parent, resolved
from skill_lsp.files.revision import FOLDER, LINK, SUBMODULE, Revision, TreeEntry
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.limits import MAX_FILE_BYTES

# As many as Linux follows in one path.
_MAX_LINKS = 40
_MAX_LINK_BYTES = 4096


class RevisionDisk(Disk):
    """What git ignores is no part of any change, so it is there on both sides."""

    def __init__(self, revision: Revision, working: Disk, ignored: Collection[str]) -> None:
        super().__init__()
        self._revision = revision
        self._working = working
        self._ignored = ignored
        self._ignored_in: dict[str, list[str]] = {}
        for path in ignored:
            self._ignored_in.setdefault(parent(path), []).append(name_of(path))
        # Several steps in a row ask for one file.
        self._latest: Document | None = None
        self._reals: dict[str, str] = {}
        self._targets: dict[str, str | None] = {}
        self._is_same: dict[str, bool] = {}

    def _is_shared(self, real: str) -> bool:
        """Whether the commit has nothing to say about a path, so that the working tree decides."""
        revision = self._revision
        if real in revision.folders or not is_within(real, revision.top):
            return real not in revision.folders
        for step in lineage(real):
            if entry := revision.entry(step):
                return entry.mode == SUBMODULE and step not in revision.folders
            if step in self._ignored or (name_of(step) == ".git" and parent(step) in revision.folders):
                return True
        return False

    def ignored_in(self, top: str) -> Collection[str]:
        return self._working.ignored_in(top)

    def real(self, path: str) -> str:
        return self._reals.get(path) or self._real(path, _MAX_LINKS)

    def _real(self, path: str, links_left: int) -> str:
        if path in self._reals or "/" not in path or path in self._revision.folders:
            return self._reals.get(path, path)
        step = f"{self._real(parent(path), links_left)}/{name_of(path)}"
        target = self._link_target(step)
        if target is not None and links_left:
            step = self._real(joined(parent(step), target), links_left - 1)
        elif self._is_shared(step):
            step = resolved(step)
        self._reals[path] = step
        return step

    def _link_target(self, step: str) -> str | None:
        entry = self._revision.entry(step)
        if entry is None or entry.mode != LINK:
            return None
        if step not in self._targets:
            now = os.fsencode(os.readlink(step)) if os.path.islink(step) else None
            if now is None and self._saved(step, entry) is not None:
                # This checkout has a text file in place of each link.
                self._targets[step] = None
            else:
                data = now if now and entry.has(now) else self._revision.read(entry, _MAX_LINK_BYTES)
                self._targets[step] = os.fsdecode(data or b"").partition("\0")[0]
        return self._targets[step]

    def _list(self, folder: str) -> Listing:
        real = self.real(folder)
        if self._is_shared(real):
            return self._working.listing(real)
        if real not in self._revision.folders:
            return Listing()
        entries = self._revision.folders[real]
        folders, files, links, dangling = [], [], [], []
        shared = [*self._ignored_in.get(real, ()), *self._working.names(real) & {".git"}]
        for name in sorted({*entries, *shared}):
            path, entry = f"{real}/{name}", entries.get(name)
            if entry and entry.mode != LINK:
                is_folder = entry.mode in (FOLDER, SUBMODULE)
            elif not self.exists(path):
                dangling.append(name)
                continue
            else:
                is_folder = not self.is_file(path)
                if self.real(path) != path:
                    links.append(name)
            if is_folder:
                folders.append(name)
            else:
                files.append(name)
        return Listing(tuple(folders), tuple(files), frozenset(links), tuple(dangling))

    def exists(self, path: str) -> bool:
        real = self.real(path)
        if self._is_shared(real):
            return os.path.exists(real)
        return real in self._revision.folders or self.is_file(path)

    def is_file(self, path: str) -> bool:
        real = self.real(path)
        entry = self._revision.entry(real)
        if entry is None:
            return self._is_shared(real) and os.path.isfile(real)
        return entry.mode not in (FOLDER, SUBMODULE) and self._link_target(real) is None

    def read(self, path: str) -> Document:
        if self._latest is None or self._latest.path != path:
            self._latest = self._read(path)
        return self._latest

    def _read(self, path: str) -> Document:
        """A file that has not changed is parsed once for both sides."""
        entry = self._revision.entry(real := self.real(path))
        if entry and real == self._working.real(path):
            document = self._working.read(path)
            if not document.unreadable and entry.has(document.data or document.utf8):
                return document
        return super().read(path)

    def read_bytes(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        real = self.real(path)
        if not self.may_read(path):
            raise link_leaves_project(real)
        if self._is_shared(real):
            return self._working.read_bytes(real, limit)
        entry = self._revision.entry(real)
        if entry is None or not self.is_file(path):
            raise Unreadable(FaultKind.UNREADABLE_FILE, "The commit has no file here", "Check its path.")
        data = self._saved(real, entry)
        if data is None and (data := self._revision.read(entry, limit)) is None:
            raise too_large(limit)
        return data

    def _saved(self, real: str, entry: TreeEntry) -> bytes | None:
        """The working tree's file, if it is the same. That is quicker than asking git."""
        with suppress(Unreadable):
            data = self._working.read_bytes(real)
            return data if entry.has(data) else None
        return None

    def is_unchanged(self, path: str) -> bool:
        """Whether a file, or all in a folder, is the same in the working tree. Links are followed."""
        real = self.real(path)
        if real != self._working.real(path):
            return False
        if real not in self._is_same:
            # This ends a circle of links.
            self._is_same[real] = True
            self._is_same[real] = self._is_shared(real) or self._compare(real)
        return self._is_same[real]

    def _compare(self, real: str) -> bool:
        if real in self._revision.folders:
            listing = self.listing(real)
            names = (*listing.files, *listing.folders)
            now = self._working.listing(real)
            has_same_names = listing == now._replace(dangling=tuple(sorted(now.dangling)))
            return has_same_names and all(self.is_unchanged(f"{real}/{name}") for name in names)
        entry = self._revision.entry(real)
        return self._saved(real, entry) is not None if entry else not self._working.exists(real)
