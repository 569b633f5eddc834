"""The editor's URIs to the core's paths, and back."""

from pathlib import Path

from pygls.uris import to_fs_path

from skill_lsp.document.paths import joined


def path_of(uri: str) -> str | None:
    """None for what is not on this machine's disk, such as an untitled buffer."""
    try:
        path = to_fs_path(uri)
    except ValueError:
        return None
    return joined("", path) if path and "\0" not in path else None


def uri_of(path: str) -> str:
    return Path(path + "/").as_uri()
