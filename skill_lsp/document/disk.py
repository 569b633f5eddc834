"""The file system as skill-lsp sees it: folders listed once, and editor buffers laid over files."""

import os
import stat
from typing import NamedTuple

from skill_lsp.document.limits import MAX_FILE_BYTES
from skill_lsp.document.paths import is_within, lineage, resolved
from skill_lsp.document.problem import FILE_START, Fault
from skill_lsp.document.source import Document

# Only files that can be a skill or a manifest are remembered, so that a huge tree costs little.
_KEPT_SUFFIXES = (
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
# Opening a FIFO must not wait for a writer.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Listing(NamedTuple):
    """Names in code point order. `links` names those folders and files that are symbolic links."""

    folders: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    # Links that lead nowhere.
    dangling: tuple[str, ...] = ()
    # Why the folder, which exists, cannot be listed.
    error: str | None = None

    def has(self, name: str) -> bool:
        return name in self.files or name in self.folders


class Disk:
    def __init__(self) -> None:
        self._listings: dict[str, Listing] = {}
        self._real_folders: dict[str, str] = {}
        self._buffers: dict[str, Document] = {}
        self._real_buffers: dict[str, Document] = {}

    def overlay(self, path: str, text: str | None) -> None:
        """Read `text` in place of the file, which need not exist. None goes back to the disk."""
        if (path in self._buffers) != (text is not None) and not os.path.lexists(path):
            self.forget(path)
        self._buffers.pop(path, None)
        if text is not None:
            too_large = len(text) > MAX_FILE_BYTES
            self._buffers[path] = _too_large(path) if too_large else Document(path, text)
        self._real_buffers = {self.real(name): buffer for name, buffer in self._buffers.items()}

    def forget(self, path: str) -> None:
        """Look again at a file or folder that was made, moved or deleted."""
        self._real_folders.clear()
        above = set(lineage(path))
        # What is behind a link can change without an event for the link's own path.
        for folder, listing in list(self._listings.items()):
            if folder in above or is_within(folder, path) or listing.links or listing.dangling:
                del self._listings[folder]

    def listing(self, folder: str) -> Listing:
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
                    if not entry.is_symlink():
                        is_folder = entry.is_dir()
                    elif os.path.exists(entry.path):
                        links.append(name)
                        is_folder = entry.is_dir()
                    else:
                        dangling.append(name)
                        continue
                    if is_folder:
                        folders.append(name)
                    elif name.lower().endswith(_KEPT_SUFFIXES):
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
        return Listing(tuple(sorted(folders)), tuple(sorted(files)), tuple(links), tuple(dangling), error)

    def names(self, folder: str) -> frozenset[str]:
        """Everything in the folder, as it is now. `listing` keeps only what can be a skill."""
        try:
            return frozenset(os.listdir(folder + "/"))
        except (OSError, ValueError):
            return frozenset()

    def exists(self, path: str) -> bool:
        return os.path.exists(path)

    def is_executable(self, path: str) -> bool:
        return os.access(path, os.X_OK)

    def real(self, path: str) -> str:
        """The path with every link followed."""
        folder, slash, name = path.rpartition("/")
        if not slash:
            return path
        if folder not in self._listings or name in self._listings[folder].links:
            return resolved(path)
        if folder not in self._real_folders:
            self._real_folders[folder] = self.real(folder)
        return f"{self._real_folders[folder]}/{name}"

    def read(self, path: str) -> Document:
        """Never raises: a file that cannot be read gives a document that says why."""
        if self._buffers and (buffer := self._real_buffers.get(self.real(path))):
            return buffer
        try:
            descriptor = os.open(path, _READ_FLAGS)
            try:
                status = os.fstat(descriptor)
                if not stat.S_ISREG(status.st_mode):
                    kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
                    return _unreadable(path, f"This is {kind}, not a file", "Replace it with a text file.")
                if status.st_size > MAX_FILE_BYTES:
                    return _too_large(path)
                return Document.from_bytes(path, os.read(descriptor, status.st_size))
            finally:
                os.close(descriptor)
        except (OSError, ValueError) as error:
            if os.path.islink(path) and not os.path.exists(path):
                return _unreadable(
                    path, "This is a link that leads nowhere", "Point it at the skill, or remove it."
                )
            reason = error.strerror if isinstance(error, OSError) else error
            return _unreadable(path, f"The file cannot be read ({reason})", "Check its path and permissions.")


def _unreadable(path: str, cause: str, remedy: str) -> Document:
    return Document(path, "", unreadable=Fault("unreadable-file", FILE_START, cause, remedy))


def _too_large(path: str) -> Document:
    cause = f"The file is larger than {MAX_FILE_BYTES // 2**20} MiB"
    remedy = "Move reference material to files beside it."
    return Document(path, "", unreadable=Fault("limit-exceeded", FILE_START, cause, remedy))
