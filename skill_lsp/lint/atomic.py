"""Writes a file so that it is either whole and new, or as it was."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress


def write_atomically(path: str, text: str) -> None:
    """Keeps the file's mode and owner, and any link that leads to it."""
    real = os.path.realpath(path)
    if not os.path.exists(real):
        open(real, "x").close()
    elif not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", path)
    status = os.stat(real)
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(real), prefix=".skill-lsp-")
    try:
        with open(descriptor, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(descriptor)
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        shutil.copymode(real, temporary)
        os.replace(temporary, real)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
