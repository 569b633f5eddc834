"""The file system as skill-lsp sees it: folders listed once, and editor buffers laid over files."""

import errno
import os
import stat
from bisect import bisect_left
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from skill_lsp.document.source import Document
from skill_lsp.files.access import Access
from skill_lsp.files.git import ignored_paths
from skill_lsp.files.paths import home_folder, is_junction, is_link, is_within, parent, resolved
from skill_lsp.text.faults import FILE_START, FaultKind
from skill_lsp.text.limits import MAX_FILE_BYTES
from skill_lsp.text.records import NamedTuple

if TYPE_CHECKING:
    from skill_lsp.files.git_records import GitRecords

T = TypeVar("T")

# Opening a FIFO must not wait for a writer.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_LARGE_FOLDER = 200
_NO_LINKS: frozenset[str] = frozenset()


class Listing(NamedTuple):
    """Names in code point order. `links` names those folders and files that are symbolic links."""

    folders: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    links: frozenset[str] = _NO_LINKS
    # Links that lead nowhere.
    dangling: tuple[str, ...] = ()
    # Why the folder, which exists, cannot be listed.
    error: str | None = None

    def has(self, name: str) -> bool:
        if len(self.folders) > _LARGE_FOLDER:
            return self.kind_of(name) is not None
        return name in self.files or name in self.folders

    @property
    def is_large(self) -> bool:
        return len(self.folders) + len(self.files) + len(self.dangling) > _LARGE_FOLDER

    def kind_of(self, name: str) -> Literal["file", "folder"] | None:
        """By binary search, since a folder may be large."""
        if _is_among(name, self.folders):
            return "folder"
        return "file" if _is_among(name, self.files) else None


def _is_among(name: str, in_order: tuple[str, ...]) -> bool:
    index = bisect_left(in_order, name)
    return index < len(in_order) and in_order[index] == name


def _by_lower_case(listing: Listing) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in (*listing.folders, *listing.files, *listing.dangling):
        names.setdefault(name.lower(), []).append(name)
    return names


class Unreadable(Exception):
    def __init__(self, kind: FaultKind, cause: str, remedy: str) -> None:
        super().__init__(f"{cause}. {remedy}")
        self.fault = kind.at(FILE_START, cause, remedy)


class Disk:
    """Every file that skill-lsp reads or writes goes through here, so that `access` applies to it."""

    def __init__(self) -> None:
        self.access = Access()
        self._listings: dict[str, Listing] = {}
        self._derived: dict[tuple[str, object], tuple[Listing, Any]] = {}
        self._real_folders: dict[str, str] = {}
        self._buffers: dict[str, Document] = {}
        self._real_buffers: dict[str, Document] = {}
        self._embedded: dict[str, Document] = {}

    @cached_property
    def git(self) -> "GitRecords":
        from skill_lsp.files.git_records import GitRecords

        return GitRecords(self.depend_on)

    def overlay(self, path: str, text: str | None) -> None:
        """Read `text` in place of the file, which need not exist. None goes back to the disk.

        Folders that have been listed stay as they were.
        """
        self._buffers.pop(path, None)
        if text is not None:
            fault = too_large(MAX_FILE_BYTES).fault if len(text) > MAX_FILE_BYTES else None
            self._buffers[path] = Document(path, "" if fault else text, unreadable=fault)
        self._real_buffers = {self.real(name): buffer for name, buffer in self._buffers.items()}

    def embed(self, path: str, text: str) -> None:
        """Give text that is written inside another file a path of its own, which no folder lists."""
        self._embedded[path] = Document(path, text)

    def listing(self, folder: str) -> Listing:
        return self._listings.get(folder) or self._whole_listing(folder)

    def _whole_listing(self, folder: str) -> Listing:
        listing = self._listings.get(folder)
        if listing is None:
            listing = self._listings[folder] = self._list(folder)
        return listing

    def _list(self, folder: str) -> Listing:
        folders, files, links, dangling = [], [], [], []
        error = None
        try:
            with os.scandir(folder + "/") as entries:
                for entry in entries:
                    name = entry.name
                    # Windows gives an entry's status with the listing, at no further cost.
                    is_linked = entry.is_symlink() or (
                        os.name == "nt" and is_junction(entry.stat(follow_symlinks=False))
                    )
                    if not is_linked:
                        is_folder = entry.is_dir()
                    elif os.path.exists(entry.path):
                        links.append(name)
                        is_folder = entry.is_dir()
                    else:
                        dangling.append(name)
                        continue
                    if is_folder:
                        folders.append(name)
                    else:
                        files.append(name)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            pass
        except OSError as failure:
            error = failure.strerror
        for path in self._buffers:
            if path.startswith(folder + "/"):
                name, slash, _ = path[len(folder) + 1 :].partition("/")
                if name not in (names := folders if slash else files):
                    names.append(name)
        linked = frozenset(links) if links else _NO_LINKS
        return Listing(tuple(sorted(folders)), tuple(sorted(files)), linked, tuple(dangling), error)

    def derived(self, folder: str, compute: Callable[[Listing], T]) -> T:
        """The result of a function of the folder's listing, computed once for each listing."""
        return self._derived_from(folder, self.listing(folder), compute)

    def _derived_from(self, folder: str, listing: Listing, compute: Callable[[Listing], T]) -> T:
        known = self._derived.get((folder, compute))
        if known is None or known[0] is not listing:
            known = self._derived[folder, compute] = listing, compute(listing)
        result: T = known[1]
        return result

    def names(self, folder: str) -> frozenset[str]:
        """The names of all files, folders and links in the folder."""
        listing = self._whole_listing(folder)
        return frozenset((*listing.folders, *listing.files, *listing.dangling))

    def names_near(self, folder: str, name: str) -> Collection[str]:
        """The names to search for a misspelt one: all, or in a large folder those that differ in case."""
        listing = self._whole_listing(folder)
        if listing.is_large:
            return self._derived_from(folder, listing, _by_lower_case).get(name.lower(), ())
        return self.names(folder)

    def kind_of(self, path: str) -> Literal["file", "folder"] | None:
        """As its folder lists it. The result then depends on this one path, and not on the whole listing."""
        folder, _, name = path.rpartition("/")
        return self._whole_listing(folder).kind_of(name)

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def is_file(self, path: str) -> bool:
        return self.exists(path) and not os.path.isdir(path)

    def is_executable(self, path: str) -> bool:
        return os.access(path, os.X_OK)

    def ignored_in(self, top: str) -> Collection[str]:
        """All that git ignores in a repository, or in a tree that has only ignore files."""
        return ignored_paths(top, top)

    def depend_on(self, path: str) -> None:
        """Record that a result depends on a path that is not read through here. The server watches it."""

    def reading_for_all(self) -> AbstractContextManager[None]:
        """Encloses work whose result is kept for all skills, so that it does not count as the first one's."""
        return nullcontext()

    def depend_on_name(self, name: str) -> None:
        """Record that a result may change when something with this name appears or goes, wherever that is.

        The name is a file's or a folder's, one that `Neighbours` gives a skill, or a path inside a folder.
        `SKILL.md` stands for any skill.
        """

    def real(self, path: str) -> str:
        """The path with every link followed."""
        # Listings tell which names are links, which saves asking the system about each part of each path.
        passed = []
        while path not in self._real_folders:
            folder, slash, name = path.rpartition("/")
            listing = self._listings.get(folder) if slash else None
            if listing is not None:
                is_plain = name not in listing.links and name not in listing.dangling
            else:
                # On Windows, resolving also changes the case of a name and expands a short one.
                is_plain = (
                    os.name != "nt" and name not in ("", ".", "..") and bool(slash) and not is_link(path)
                )
            if not is_plain:
                # Even a drive can stand for another place, such as a network share.
                real = self._resolve(path)
                break
            passed.append(path)
            path = folder
        else:
            real = self._real_folders[path]
        for step in reversed(passed):
            self._real_folders[path] = real
            # Without links, the path itself is given back, and no copy of it is kept.
            real, path = step if real == path else real + step[len(path) :], step
        return real

    def _resolve(self, path: str) -> str:
        return resolved(path)

    def may_read(self, path: str) -> bool:
        return self.access.may_read(path, self.real(path))

    def may_write(self, path: str) -> bool:
        return self.access.may_write(path, self.real(path))

    def read(self, path: str) -> Document:
        """Never raises: a file that cannot be read gives a document that says why."""
        if path in self._embedded:
            return self._embedded[path]
        buffer = self._real_buffers.get(self.real(path)) if self._buffers else None
        if buffer and (path in self._buffers or self.may_read(path)):
            return buffer
        try:
            return Document.from_bytes(path, self.read_bytes(path))
        except Unreadable as error:
            return Document(path, "", unreadable=error.fault)

    def read_bytes(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        """What is saved in a regular file of at most `limit` bytes. Raises Unreadable."""
        try:
            if not self.may_read(path):
                raise link_leaves_project(self.real(path))
            descriptor = os.open(path, _READ_FLAGS)
            try:
                status = os.fstat(descriptor)
                if not stat.S_ISREG(status.st_mode):
                    raise _not_a_file(path)
                if status.st_size > limit:
                    raise too_large(limit)
                return os.read(descriptor, status.st_size)
            finally:
                os.close(descriptor)
        except (OSError, ValueError) as error:
            if is_link(path) and not os.path.exists(path):
                cause = "This is a link that leads nowhere"
                raise _unreadable(cause, "Point it at a file, or remove it.") from None
            if isinstance(error, PermissionError) and os.path.isdir(path):
                # Windows refuses to open a folder.
                raise _not_a_file(path) from None
            reason = error.strerror if isinstance(error, OSError) else error
            cause = f"The file cannot be read ({reason})"
            raise _unreadable(cause, "Check its path and permissions.") from None

    def write(self, path: str, content: str | bytes, *, replacing: bytes | None) -> None:
        """`replacing` is what the file held when it was read, or None to make a new one. Raises OSError."""
        from skill_lsp.files.atomic import replace_file

        real = resolved(path)
        if not self.access.may_write(path, real):
            raise PermissionError(errno.EACCES, f"It leads out of the project, to `{_from_home(real)}`", path)
        try:
            if replacing is None:
                os.makedirs(parent(real) + "/", exist_ok=True)
            replace_file(real, replacing, content.encode() if isinstance(content, str) else content)
        except OSError as error:
            raise OSError(error.errno, error.strerror, path) from None


def link_leaves_project(real: str) -> Unreadable:
    cause = (
        f"This is a link to `{_from_home(real)}`, which is not one of the project's files and was not read"
    )
    return Unreadable(
        FaultKind.LINK_LEAVES_PROJECT, cause, "Copy it into the project, or link a whole skill's folder."
    )


def _from_home(real: str) -> str:
    home = resolved(home_folder())
    return "~" + real[len(home) :] if home and is_within(real, home) else real


def _unreadable(cause: str, remedy: str) -> Unreadable:
    return Unreadable(FaultKind.UNREADABLE_FILE, cause, remedy)


def _not_a_file(path: str) -> Unreadable:
    kind = "a folder" if os.path.isdir(path) else "a pipe or a device"
    return _unreadable(f"This is {kind}, not a file", "Replace it with a text file.")


def too_large(limit: int) -> Unreadable:
    cause = f"The file is larger than {limit // 2**20} MiB"
    return Unreadable(FaultKind.LIMIT_EXCEEDED, cause, "Shorten it, or split it into smaller files.")
