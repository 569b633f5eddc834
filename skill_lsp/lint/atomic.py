"""Writes a file so that it is either whole and new, or as it was."""

import errno
import os
import stat
from contextlib import suppress


def write_atomically(path: str, text: str) -> None:
    """Keeps an existing file's mode and owner, and any link that leads to it."""
    real = os.path.realpath(path)
    before = os.stat(real) if os.path.exists(real) else None
    if before and not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", path)
    temporary = os.path.join(os.path.dirname(real), f".skill-lsp-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if before:
                _copy_rights(before, temporary)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, real)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def _copy_rights(status: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, status.st_uid, status.st_gid)
    os.chmod(path, stat.S_IMODE(status.st_mode))
