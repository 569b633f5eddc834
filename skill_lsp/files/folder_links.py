"""Makes a symbolic link to a folder, where the system allows one."""

import os

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import parent, resolved


def try_to_link(path: str, folder: str, disk: Disk) -> bool:
    """The link is relative, so it survives a clone. Windows lets only some accounts make one."""
    if not disk.may_write(path):
        return False
    try:
        holder = resolved(parent(path))
        os.makedirs(holder + "/", exist_ok=True)
        os.symlink(os.path.relpath(resolved(folder), holder), path, target_is_directory=True)
    except (OSError, ValueError):
        return False
    return True
