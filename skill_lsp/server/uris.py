"""The editor's URIs to the core's paths, and back."""

import os
from collections.abc import Iterable
from pathlib import Path

from pygls.uris import to_fs_path

from skill_lsp.files.paths import all_on_disk


def path_of(uri: str) -> str | None:
    """None for what is not on this machine's disk, such as an untitled buffer."""
    return next(iter(paths_of([uri])), None)


def paths_of(uris: Iterable[str]) -> list[str]:
    """Of those that are on this machine's disk."""
    return all_on_disk(filter(None, map(_written_path, uris)))


def _written_path(uri: str) -> str | None:
    try:
        path = to_fs_path(uri)
    except ValueError:
        return None
    return os.path.join("/", path) if path and "\0" not in path else None


def uri_of(path: str) -> str:
    return Path(path + "/").as_uri()
