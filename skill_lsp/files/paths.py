"""Paths are absolute strings with `/` between their parts and none at the end, on every system."""

import os
import stat
import sys
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile

_WINDOWS_DEVICES = frozenset(
    ["con", "prn", "aux", "nul", *(port + digit for port in ("com", "lpt") for digit in "123456789¹²³")]
)


def absolute(path: str | os.PathLike[str]) -> str:
    return _with_slashes(os.path.abspath(path))


def on_disk(path: str | os.PathLike[str]) -> str:
    """For a path from a user or an editor: absolute, and spelt as the folders list it. Links are kept.

    Windows and macOS accept a name in another letter case, but paths are compared as strings.
    """
    return all_on_disk([path])[0]


def all_on_disk(paths: Iterable[str | os.PathLike[str]]) -> list[str]:
    """`on_disk` for many paths, listing each folder at most once."""
    names_in = cache(_names_in)
    found = []
    for path in paths:
        *steps, spelt = lineage(absolute(path))
        for step in reversed(steps):
            spelt += "/" + _listed_name(spelt, name_of(step), names_in)
        found.append(spelt)
    return found


def _names_in(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder + "/"))
    except (OSError, ValueError):
        return frozenset()


def _listed_name(folder: str, name: str, names_in: Callable[[str], frozenset[str]]) -> str:
    # On a case-sensitive disk, this saves listing the folder.
    if name.isascii() and not os.path.lexists(f"{folder}/{name.swapcase()}"):
        return name
    if name in names_in(folder):
        return name
    with suppress(OSError, ValueError):
        # Asking which entry is the same file also covers Windows' short names, and accents on macOS.
        status = os.lstat(f"{folder}/{name}")
        same_letters = [other for other in names_in(folder) if other.lower() == name.lower()]
        for other in same_letters or sorted(names_in(folder) if status.st_ino else ()):
            with suppress(OSError):
                if os.path.samestat(status, os.lstat(f"{folder}/{other}")):
                    return other
    return name


def home_folder() -> str:
    return _home_on_disk(absolute(os.path.expanduser("~")))


_home_on_disk = cache(on_disk)


def is_link(path: str) -> bool:
    """A symbolic link or a junction, which is what installers make on Windows."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(status.st_mode) or is_junction(status)


def is_junction(status: os.stat_result) -> bool:
    return sys.platform == "win32" and status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT


def resolved(path: str) -> str:
    """The path with every link followed."""
    return _with_slashes(os.path.realpath(path + "/"))


def joined(folder: str, path: str, *, may_be_remote: bool = False) -> str:
    """`path` itself if it is absolute. A network path is taken as relative, unless it is the user's own."""
    if os.name != "nt" and folder.startswith("/") and not path.startswith("/"):
        # The usual case, for which the general one takes four times as long.
        return os.path.normpath(f"{folder}/{path}").rstrip("/")
    if not may_be_remote and is_network_path(path):
        path = f"./{path}"
    return absolute(os.path.join(folder + "/", path))


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/")


def all_within(paths: Iterable[str], folders: Collection[str]) -> list[str]:
    """Those of many paths that are within any of a few folders."""
    starts = tuple(folders)
    likely = [path for path in paths if path.startswith(starts)]
    return [path for path in likely if any(step in folders for step in lineage(path))]


def lineage(path: str) -> Iterator[str]:
    """The path, then each folder above it, up to the top of its drive or network share."""
    top = os.path.splitdrive(path)[0] if path.startswith("//") else ""
    yield path
    while "/" in path and path != top:
        path = parent(path)
        yield path


def common_folder(paths: Iterable[str]) -> str:
    """The deepest folder that all of the paths are within."""
    levels = zip(*(path.split("/") for path in paths), strict=False)
    return "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def shown(path: str, base: str) -> str:
    """The path relative to the folder `base`."""
    if path.startswith(base + "/"):
        return path[len(base) + 1 :]
    if os.path.splitdrive(path)[0] != os.path.splitdrive(base)[0]:
        return path
    return os.path.relpath(path + "/", base + "/").replace(os.sep, "/")


def _with_slashes(path: str) -> str:
    if os.name != "nt":
        return path.rstrip("/")
    # Editors and shells disagree on the prefix for long paths, and on the case of a drive or a share.
    drive, rest = os.path.splitdrive(path.replace("\\", "/").replace("//?/UNC/", "//"))
    drive = drive.removeprefix("//?/") if drive.endswith(":") else drive
    return ((drive.upper() if len(drive) == 2 else drive.lower()) + rest).rstrip("/")


def is_network_path(written: str) -> bool:
    """Whether Windows could contact another machine, with the user's credentials, just to look it up."""
    return written[:4].replace("\\", "/").startswith(("//", "/??/"))


def without_case(names: Sequence[str]) -> list[str]:
    """A key for each name, which is equal for names that Windows or macOS takes for one."""
    # One call for all is quicker in a folder of thousands, and no name has a slash.
    return unicodedata.normalize("NFC", "/".join(names)).lower().split("/") if names else []


def is_reserved_on_windows(name: str) -> bool:
    return name.lower() in _WINDOWS_DEVICES
