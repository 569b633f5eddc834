"""The files of a project, as an agent would come upon them."""

from collections import deque
from collections.abc import Iterator

from skill_lsp.files.disk import Disk
from skill_lsp.resolver.ignore import NEVER_ENTERED, GitIgnores, Ignored


def files_of(top: str, disk: Disk) -> Iterator[str]:
    """Relative paths, the shallowest first, without the folders that git ignores."""
    git = GitIgnores(disk, [top])
    pending = deque([("", Ignored())])
    while pending:
        relative, ignored = pending.popleft()
        folder = f"{top}/{relative}".rstrip("/")
        ignored = git.entering(folder, ignored, top)
        listing = disk.listing(folder)
        yield from (relative + name for name in listing.files)
        for name in listing.folders:
            if (
                name not in NEVER_ENTERED
                and name not in listing.links
                and not ignored.has(f"{folder}/{name}")
            ):
                pending.append((f"{relative}{name}/", ignored))
