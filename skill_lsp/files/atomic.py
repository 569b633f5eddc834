"""Writes a file completely or not at all, and never over someone else's edit."""

import errno
import os
import stat
from contextlib import suppress


def replace_file(real: str, old: bytes | None, new: bytes) -> None:
    """`old` is what the file held when it was read, or None if there was no file. Raises OSError."""
    before = os.stat(real) if old is not None else None
    if before and not os.access(real, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only")
    if before and old is not None and before.st_nlink > 1:
        _overwrite(real, old, new)
        return
    temporary = os.path.join(os.path.dirname(real), f".skill-lsp-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if before:
                _copy_permissions(before, temporary)
            file.write(new)
            file.flush()
            os.fsync(file.fileno())
        # Syncing is slow, so this comes after it, as close to the replacement as possible.
        _require_unchanged(real, old)
        os.replace(temporary, real)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def _overwrite(real: str, old: bytes, new: bytes) -> None:
    """Replacing a file would break its hard links."""
    _require_unchanged(real, old)
    try:
        _write_in_place(real, new)
    except OSError:
        _write_in_place(real, old)
        raise


def _write_in_place(real: str, data: bytes) -> None:
    # Truncating first would free the disk space that is needed to restore the old text.
    with open(real, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())


def _require_unchanged(real: str, old: bytes | None) -> None:
    if old is None:
        if os.path.lexists(real):
            raise FileExistsError(errno.EEXIST, "The file already exists")
        return
    with open(real, "rb") as file:
        opened = _stamp(os.fstat(file.fileno()))
        is_same = file.read(len(old) + 1) == old
    if not is_same or _stamp(os.stat(real)) != opened:
        raise OSError(errno.EBUSY, "Another program changed it after it was read")


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_ino, status.st_size, status.st_mtime_ns


def _copy_permissions(status: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, status.st_uid, status.st_gid)
    os.chmod(path, stat.S_IMODE(status.st_mode))
