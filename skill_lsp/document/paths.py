"""Paths are absolute strings with `/` between their parts and none at the end, on every system."""

import os
from collections.abc import Iterable, Iterator


def absolute(path: str | os.PathLike[str]) -> str:
    return _with_slashes(os.path.abspath(path))


def resolved(path: str) -> str:
    """With every link followed."""
    return _with_slashes(os.path.realpath(path + "/"))


def joined(folder: str, path: str) -> str:
    """`path` itself if it is absolute."""
    return absolute(os.path.join(folder + "/", path))


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + "/")


def lineage(path: str) -> Iterator[str]:
    """The path, then each folder above it."""
    yield path
    while "/" in path:
        path = parent(path)
        yield path


def shown(path: str, base: str) -> str:
    """The path as seen from the folder `base`."""
    if path.startswith(base + "/"):
        return path[len(base) + 1 :]
    if os.path.splitdrive(path)[0] != os.path.splitdrive(base)[0]:
        return path
    return os.path.relpath(path + "/", base + "/").replace(os.sep, "/")


def _with_slashes(path: str) -> str:
    drive, rest = os.path.splitdrive(path)
    # Editors and shells disagree on the case of a drive letter.
    return ((drive.upper() if len(drive) == 2 else drive) + rest).replace(os.sep, "/").rstrip("/")


def paths_inside(folder: str, written: Iterable[str]) -> list[str]:
    """Those of the paths, as a manifest in the folder gives them, that stay within it."""
    paths = (joined(folder, path) for path in written if "\0" not in path)
    return [path for path in paths if is_within(path, folder)]
