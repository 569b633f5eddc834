"""The files of a project, as an agent would come upon them."""

import os
from collections import deque
from collections.abc import Iterator

from skill_lsp.document.disk import Disk
from skill_lsp.resolver.ignore import NEVER_ENTERED, GitIgnores


def files_of(project: str, disk: Disk) -> Iterator[str]:
    """Relative paths, the shallowest first, without the folders that git ignores."""
    pending = deque([("", GitIgnores())])
    while pending:
        relative, ignores = pending.popleft()
        folder = f"{project}/{relative}".rstrip("/")
        ignores = ignores.entering(folder, disk)
        for name in sorted(disk.names(folder)):
            path = f"{folder}/{name}"
            if not os.path.isdir(path):
                yield relative + name
            elif name not in NEVER_ENTERED and not os.path.islink(path) and not ignores.ignores(path + "/"):
                pending.append((f"{relative}{name}/", ignores))
