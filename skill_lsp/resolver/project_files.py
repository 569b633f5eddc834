"""The files of a project, as an agent would come upon them."""

import os
from collections import deque
from collections.abc import Iterator

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_link
from skill_lsp.resolver.ignore import NEVER_ENTERED, GitIgnores, Ignored


def files_of(top: str, disk: Disk) -> Iterator[str]:
    """Relative paths, the shallowest first, without the folders that git ignores."""
    git = GitIgnores(disk, [top])
    pending = deque([("", Ignored())])
    while pending:
        relative, ignored = pending.popleft()
        folder = f"{top}/{relative}".rstrip("/")
        ignored = git.entering(folder, ignored, top)
        for name in sorted(disk.names(folder)):
            path = f"{folder}/{name}"
            if not os.path.isdir(path):
                yield relative + name
            elif name not in NEVER_ENTERED and not is_link(path) and not ignored.has(path):
                pending.append((f"{relative}{name}/", ignored))
