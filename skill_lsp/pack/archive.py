"""Makes a zip whose bytes depend only on its files' paths, contents and executable bits."""

import io
import stat
import zipfile
from collections.abc import Iterable

from skill_lsp.files.bundle import ZIP_COMMENT
from skill_lsp.text.records import NamedTuple

_EARLIEST_TIME = (1980, 1, 1, 0, 0, 0)
_UNIX = 3


class Member(NamedTuple):
    path: str
    data: bytes
    is_executable: bool


def zip_of(members: Iterable[Member]) -> bytes:
    """Nothing is compressed, because the builds of zlib on different systems give different bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_STORED) as archive:
        archive.comment = ZIP_COMMENT
        for member in sorted(members):
            info = zipfile.ZipInfo(member.path, _EARLIEST_TIME)
            info.create_system = _UNIX
            info.external_attr = (stat.S_IFREG | (0o755 if member.is_executable else 0o644)) << 16
            archive.writestr(info, member.data)
    return buffer.getvalue()
