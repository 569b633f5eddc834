"""Searches a project's text files for words."""

from collections.abc import Collection, Iterator

from skill_lsp.files.disk import Disk, Unreadable
from skill_lsp.resolver.ignore import NEVER_ENTERED, GitIgnores

_NOT_SEARCHED = (*NEVER_ENTERED, ".venv", "__pycache__")


def files_in(project: str, disk: Disk) -> Iterator[str]:
    """The shallowest first, without links and what git ignores."""
    git = GitIgnores(disk, [project])
    pending = [(project, git.at_start(project, project))]
    for folder, outer in pending:
        listing, ignored = disk.listing(folder), git.entering(folder, outer, project)
        skipped = {*listing.links, *_NOT_SEARCHED}
        paths = (f"{folder}/{name}" for name in listing.files if name not in skipped)
        yield from (path for path in paths if not ignored.has(path))
        paths = (f"{folder}/{name}" for name in listing.folders if name not in skipped)
        pending += [(path, ignored) for path in paths if not ignored.has(path)]


def holds_any(path: str, words: Collection[bytes], disk: Disk) -> bool:
    """False for a file that is binary, or that cannot be read."""
    try:
        data = disk.read_bytes(path)
    except Unreadable:
        return False
    return any(word in data for word in words) and b"\0" not in data
