"""Unpacks a zip that someone else made, or refuses it whole."""

import math
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence

from skill_lsp.files.paths import is_reserved_on_windows, lineage, parent
from skill_lsp.text.limits import (
    MAX_BYTES_AT_ANY_RATIO,
    MAX_ZIP_BYTES,
    MAX_ZIP_DEPTH,
    MAX_ZIP_ENTRIES,
    MAX_ZIP_RATIO,
)
from skill_lsp.text.wording import code

_ENCRYPTED = 0x1
_CHUNK_BYTES = 2**20


class RefusedArchive(ValueError):
    """The message names the zip and the cause."""


def unpack(path: str, folder: str) -> None:
    """Writes only plain files, none executable, and only into `folder`, which must not exist yet."""
    try:
        if os.path.getsize(path) > MAX_ZIP_BYTES:
            raise ValueError(f"it is larger than {MAX_ZIP_BYTES // 2**20} MiB")
        with zipfile.ZipFile(path) as archive:
            _check_size(archive.infolist())
            files = _files_by_name(archive.infolist())
            os.mkdir(folder)
            for name, entry in files.items():
                os.makedirs(parent(f"{folder}/{name}"), exist_ok=True)
                # `zipfile` stops at the size that the entry declares, and fails if there was more.
                with archive.open(entry) as packed, open(f"{folder}/{name}", "xb") as unpacked:
                    while chunk := packed.read(_CHUNK_BYTES):
                        unpacked.write(chunk)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise _refusal(path, f"it is damaged, or is not a zip ({str(error) or 'it ends early'})") from None
    except OSError as error:
        raise _refusal(path, f"it cannot be unpacked ({error.strerror})") from None
    except ValueError as error:
        raise _refusal(path, str(error)) from None


def _refusal(path: str, reason: str) -> RefusedArchive:
    return RefusedArchive(f"Refused `{os.path.basename(path)}`: {reason}. Nothing in it was audited.")


def _check_size(entries: Sequence[zipfile.ZipInfo]) -> None:
    if len(entries) > MAX_ZIP_ENTRIES:
        raise ValueError(f"it has {len(entries):,} entries, and the limit is {MAX_ZIP_ENTRIES:,}")
    size = sum(entry.file_size for entry in entries)
    if size > MAX_ZIP_BYTES:
        limit = f"the limit is {MAX_ZIP_BYTES // 2**20} MiB"
        raise ValueError(f"it would unpack to {math.ceil(size / 2**20):,} MiB, and {limit}")
    for entry in entries:
        if not 0 <= entry.header_offset < MAX_ZIP_BYTES:
            raise zipfile.BadZipFile("an entry lies outside it")
        if entry.file_size > max(entry.compress_size * MAX_ZIP_RATIO, MAX_BYTES_AT_ANY_RATIO):
            growth = f"over {MAX_ZIP_RATIO} times its size"
            raise ValueError(f"{code(entry.filename)} would unpack to {growth}, as a zip bomb does")


def _files_by_name(entries: Sequence[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    files: dict[str, zipfile.ZipInfo] = {}
    # As a disk that ignores letter case and the form of accents would see the names.
    taken: set[str] = set()
    folders: set[str] = set()
    for entry in entries:
        # Some Windows programs write backslashes, and others take them for separators.
        written = entry.orig_filename.replace("\\", "/")
        parts = [part for part in written.split("/") if part not in ("", ".")]
        if flaw := _flaw_in_name(written, parts) or _flaw_in_kind(entry):
            raise ValueError(f"{code(entry.orig_filename)} {flaw}")
        if written.endswith("/") or not parts:
            continue
        key = unicodedata.normalize("NFC", "/".join(parts)).casefold()
        _, *above = lineage(key)
        if key in taken or key in folders or not taken.isdisjoint(above):
            raise ValueError(f"{code(written)} clashes with another entry, which it could overwrite")
        taken.add(key)
        folders.update(above)
        files["/".join(parts)] = entry
    return files


def _flaw_in_name(written: str, parts: list[str]) -> str | None:
    has_drive = written[1:2] == ":"
    # Windows drops the dots and spaces that end a name.
    if written.startswith("/") or has_drive or any(not part.strip(". ") for part in parts):
        return "is a path that escapes the folder it is unpacked in"
    if len(parts) > MAX_ZIP_DEPTH:
        return f"is more than {MAX_ZIP_DEPTH} folders deep"
    is_special_here = os.name == "nt" and any(
        ":" in part or is_reserved_on_windows(part.partition(".")[0].rstrip()) for part in parts
    )
    return "is not a name that a file can have" if "\0" in written or is_special_here else None


def _flaw_in_kind(entry: zipfile.ZipInfo) -> str | None:
    kind = stat.S_IFMT(entry.external_attr >> 16)
    if kind == stat.S_IFLNK:
        return "is a symbolic link"
    # Info-ZIP marks what it read from standard input as a pipe, and unpacks that as a file.
    if kind not in (0, stat.S_IFREG, stat.S_IFDIR, stat.S_IFIFO):
        return "is a device or a socket"
    if entry.flag_bits & _ENCRYPTED:
        return "is encrypted"
    # The other methods cannot be unpacked a piece at a time.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is compressed by a method other than deflate"
    return None
