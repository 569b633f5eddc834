"""A view of the disk that records what depends on each path, and finds out what has come and gone."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from itertools import compress
from typing import Literal, TypeVar

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk, Listing
from skill_lsp.files.paths import (
    absolute,
    all_within,
    is_within,
    lineage,
    name_of,
    parent,
    resolved,
    without_case,
)
from skill_lsp.resolver.paths_by_key import PathsByKey
from skill_lsp.targets.discovery.roots import SKILL_FILE, SKILL_SUFFIXES
from skill_lsp.text.common_ends import common_ends
from skill_lsp.text.limits import MAX_FILE_BYTES

# Stands in for a skill as the reader of files that decide which skills there are and how they rank.
LAYOUT = ""
SETTINGS_SUFFIXES = (".yaml", ".yml", ".json", ".toml", ".git", ".gitignore", ".ignore", ".fdignore")
_LAYOUT_SUFFIXES = (*SKILL_SUFFIXES, *SETTINGS_SUFFIXES)
_MAX_KEPT_DOCUMENTS = 400
_SMALL_FOLDER = 10
# One object serves for the many folders that have nothing else.
_LONE_SKILL_FILE = Listing(files=(SKILL_FILE,))

T = TypeVar("T")


class TrackedDisk(Disk):
    def __init__(self) -> None:
        super().__init__()
        # The state of each file and folder when it was first looked at.
        self.stamps: dict[str, int | None] = {}
        # By real path, the other skills whose findings depend on a file's text or a folder's list of names.
        self.readers = PathsByKey[str]()
        # Those that have only asked whether it is there.
        self.askers = PathsByKey[str]()
        # By name, the skills that called `depend_on_name` with it.
        self.name_readers = PathsByKey[str]()
        self._reader: str | None = None
        # The folders above the reader's own.
        self._above_reader: set[str] = set()
        # Where each link led when it was first met, and the links to each such place.
        self._link_targets: dict[str, str] = {}
        self._links_to: dict[str, list[str]] = {}
        # Each edit of a skill checks its other files again, which then need not be read or parsed again.
        self._read_saved = lru_cache(_MAX_KEPT_DOCUMENTS)(lambda path, _stamp: Disk.read(self, path))

    @contextmanager
    def reading_for(self, reader: str, paths: Iterable[str] = ()) -> Iterator[None]:
        """`reader` is a skill's real path, and `paths` are those that lead to it."""
        outer = self._reader, self._above_reader
        self._reader = reader
        self._above_reader = {step for path in {reader, *paths} for step in lineage(parent(parent(path)))}
        try:
            yield
        finally:
            self._reader, self._above_reader = outer

    def reading_for_all(self) -> AbstractContextManager[None]:
        return self.reading_for(LAYOUT)

    def depend_on(self, path: str) -> None:
        self._watch(path)
        self._add_reader(self.readers, path)

    def _watch(self, path: str) -> None:
        if path not in self.stamps:
            self.stamps[path] = _stamp(path)

    def _add_reader(self, readers: PathsByKey[str], path: str) -> None:
        if self._reader is not None and (real := self.real(path)) != self._reader:
            readers.add(real, self._reader)

    def depend_on_name(self, name: str) -> None:
        if self._reader:
            self.name_readers.add(name, self._reader)

    def read(self, path: str) -> Document:
        self.depend_on(path)
        if self.real(path) in self._real_buffers:
            return super().read(path)
        return self._read_saved(path, _stamp(path))

    def drop_documents(self) -> None:
        self._read_saved.cache_clear()

    def read_bytes(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        self.depend_on(path)
        return super().read_bytes(path, limit)

    def listing(self, folder: str) -> Listing:
        # Of a folder above it, a skill needs only its own path and the names that decide the layout.
        if self._reader and folder not in self._above_reader:
            own = parent(self._reader)
            if parent(folder) == own and own in self._listings and not self._is_there(folder):
                # Most skills lack the folders that agents look for, and nothing need be kept of those.
                self.depend_on(own)
                return Listing()
            self.depend_on(folder)
        return super().listing(folder)

    def _is_there(self, path: str) -> bool:
        """Also under a name in another case, if the disk ignores that."""
        return self._listings[parent(path)].has(name_of(path)) or os.path.lexists(path)

    def derived(self, folder: str, compute: Callable[[Listing], T]) -> T:
        """Results for a skill's own small folders are not cached, to save memory."""
        if self._reader and is_within(folder, parent(self._reader)):
            listing = self.listing(folder)
            if len(listing.files) + len(listing.folders) <= _SMALL_FOLDER:
                return compute(listing)
        return super().derived(folder, compute)

    def kind_of(self, path: str) -> Literal["file", "folder"] | None:
        listing = self._whole_listing(parent(path))
        if listing.folders or listing.files:
            self._add_reader(self.askers, path)
        else:
            # Thousands of skills may each ask for their own name in a folder that does not exist.
            self._add_reader(self.readers, parent(path))
        return listing.kind_of(name_of(path))

    def exists(self, path: str) -> bool:
        self._depend_on_untrusted(self.askers, path)
        return super().exists(path) or any(is_within(name, absolute(path)) for name in self._buffers)

    def is_executable(self, path: str) -> bool:
        self._depend_on_untrusted(self.readers, path)
        return super().is_executable(path)

    def names(self, folder: str) -> frozenset[str]:
        self._depend_on_untrusted(self.readers, folder)
        return super().names(absolute(folder + "/"))

    def names_near(self, folder: str, name: str) -> Collection[str]:
        folder = absolute(folder + "/")
        if self._whole_listing(folder).is_large:
            self._add_reader(self.askers, folder)
            self.depend_on_name(name.lower())
        return super().names_near(folder, name)

    def _depend_on_untrusted(self, readers: PathsByKey[str], path: str) -> None:
        """A path from a skill's text may be relative, or hold a character that no path can."""
        with suppress(ValueError):
            self._watch(path := absolute(path + "/"))
            self._add_reader(readers, path)

    def _list(self, folder: str) -> Listing:
        self.stamps.setdefault(folder, _stamp(folder))
        listing = super()._list(folder)
        for name in listing.dangling:
            self.stamps.setdefault(f"{folder}/{name}", None)
        for name in (*listing.links, *listing.dangling):
            if (link := f"{folder}/{name}") not in self._link_targets:
                self._resolve(link)
        return _LONE_SKILL_FILE if listing == _LONE_SKILL_FILE else listing

    def _resolve(self, path: str) -> str:
        real = super()._resolve(path)
        if real != path and path not in self._link_targets:
            self._link_targets[path] = real
            self._links_to.setdefault(real, []).append(path)
        return real

    def aliases(self, path: str) -> set[str]:
        """The path, its real path, and the paths to the same place through the links that have been met."""
        real = self.real(path)
        linked = (link + real[len(step) :] for step in lineage(real) for link in self._links_to.get(step, ()))
        return {path, real, *linked}

    def restamp(self, path: str) -> bool:
        """Whether a path that was looked at has changed since."""
        if path not in self.stamps:
            return False
        before, self.stamps[path] = self.stamps[path], _stamp(path)
        return before != self.stamps[path]

    def list_again(self, paths: Iterable[str], unseen: Collection[str]) -> dict[str, bool]:
        """What events at these paths have added, removed or relinked in the folders that were listed.

        Each comes with whether it is a plain file that can be neither a skill nor anyone's settings.
        The `unseen` paths count too: they have come or gone, but a buffer may keep their listing the same.
        """
        entries = dict.fromkeys(unseen, False)
        folders: set[str] = set()
        for path in (*paths, *unseen):
            # Two quick writes can leave the same stamp.
            self.drop_documents()
            if name_of(path) in self._listings.get(parent(path), Listing()).links:
                entries[path] = False
            # The path may lead through a link that is new too.
            for folder in {parent(path), resolved(parent(path))}:
                folders.update(*map(self.aliases, self._folders_changed_with(folder)))
            folders |= self.aliases(path)
        entries = self._list_folders_again(folders) | entries
        if entries:
            # A link that leads to one of these, or through one, may now be dead or alive.
            targets = all_within(self._links_to, self._real_paths_of(entries))
            links = [link for target in targets for link in self._links_to[target]]
            entries |= self._list_folders_again(set(map(parent, links)) - folders)
            entries |= dict.fromkeys(links, False)
        return entries

    def _folders_changed_with(self, start: str) -> Iterator[str]:
        """The folder, and those above whose names may have changed because it came or went."""
        for folder in lineage(start):
            yield folder
            above = self._listings.get(parent(folder), Listing())
            if above.kind_of(name_of(folder)) == "folder" and os.path.isdir(folder):
                return

    def _list_folders_again(self, folders: set[str]) -> dict[str, bool]:
        entries: dict[str, bool] = {}
        for folder in filter(self._listings.__contains__, folders):
            before, after = self._listings[folder], self._list(folder)
            if before == after:
                continue
            self._listings[folder] = after
            if _traits_of(before) != _traits_of(after):
                entries[folder] = False
            for name, is_resource in _changed_names(before, after).items():
                entries[f"{folder}/{name}"] = is_resource
        return entries

    def _real_paths_of(self, entries: Collection[str]) -> set[str]:
        """Where they really are, and where the links at or below them led."""
        links = all_within(self._link_targets, entries)
        own = (f"{self.real(parent(entry))}/{name_of(entry)}" for entry in entries)
        return {*own, *(self._link_targets[link] for link in links)}

    def forget_below(self, places: Collection[str]) -> dict[str, set[str]]:
        """Drop what is known of these paths and all below them. Gives the readers of each real path there."""
        reals, found = self._real_paths_of(places), dict[str, set[str]]()
        for readers in (self.readers, self.askers):
            keys = all_within(readers, reals)
            for real in keys:
                found.setdefault(real, set()).update(readers.of(real))
            for real in all_within(keys, places):
                readers.remove_key(real)
        for link in all_within(self._link_targets, places):
            self._links_to[self._link_targets.pop(link)].remove(link)
        for known in (self.stamps, self._listings, self._real_folders):
            for path in all_within(known, places):
                del known[path]
        self.access.forget_below(places)
        vars(self).pop("git", None)
        self._real_buffers = {self.real(path): buffer for path, buffer in self._buffers.items()}
        for place in places:
            # If it is a link, it is watched and its target is noted again.
            self._watch(place)
            self.real(place)
        return found


def _traits_of(listing: Listing) -> tuple[object, ...]:
    """Facts about a folder that affect everything in it, so that it is walked again if one changes."""
    return listing.error, bool(listing.folders), listing.is_large


def _changed_names(before: Listing, after: Listing) -> dict[str, bool]:
    """Each with whether it is a plain file that is no part of the layout."""
    files, folders = _difference(before.files, after.files), _difference(before.folders, after.folders)
    changed = {name: not name.lower().endswith(_LAYOUT_SUFFIXES) for name in files}
    links = (before.links ^ after.links) | _difference(before.dangling, after.dangling)
    changed |= dict.fromkeys(folders | links, False)
    # Names that differ only in case are reported for each other.
    folded = set(without_case(list(changed)))
    twins = compress(after.folders, map(folded.__contains__, without_case(after.folders)))
    return dict.fromkeys(twins, False) | changed


def _difference(before: tuple[str, ...], after: tuple[str, ...]) -> set[str]:
    """The names that only one has. In a large folder, nearly all are the same at its start or its end."""
    start, end = common_ends(before, after)
    return set(before[start : len(before) - end]) ^ set(after[start : len(after) - end])


def _stamp(path: str) -> int | None:
    try:
        status = os.stat(path or "/")
    except (OSError, ValueError):
        return None
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
