"""What a file is, by its own name and first bytes. The folder that it is in never excuses it."""

import re

from skill_lsp.files.paths import name_of
from skill_lsp.lint.resource_kinds import SCRIPT_FOLDERS, kind_of

COMPILED = "a compiled program"
# `check` has no rules for these, but they run all the same.
_OTHER_SCRIPTS = r"(?i)\.(?:bat|cmd|vbs|psm1|fish|ksh|command|lua|r|pyw|pth|cts|applescript)\Z"
_PROGRAM_STARTS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm")
_ARCHIVE_STARTS = (b"PK\3\4", b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd")
_TAR_MARK = 257, b"ustar"


def is_script(relative: str, data: bytes) -> bool:
    name, folder = name_of(relative), name_of(relative.rpartition("/")[0])
    return (
        data.startswith(b"#!")
        or kind_of(f"scripts/a.{name.rpartition('.')[2]}") == "script"
        or ("." not in name and folder in SCRIPT_FOLDERS)
        or re.search(_OTHER_SCRIPTS, name) is not None
    )


def is_markdown(path: str) -> bool:
    return kind_of(f"a.{name_of(path).rpartition('.')[2]}") == "reference"


def binary_type(relative: str, data: bytes) -> str | None:
    """None for text. A zero byte does not make a script or Markdown binary, since they still work."""
    if b"\0" not in data:
        return None
    if data.startswith(_PROGRAM_STARTS) or relative.endswith(".pyc"):
        return COMPILED
    if data.startswith(_ARCHIVE_STARTS) or data.startswith(_TAR_MARK[1], _TAR_MARK[0]):
        return "an archive"
    is_text = (
        is_script(relative, data) or is_markdown(relative) or data.startswith((b"\xff\xfe", b"\xfe\xff"))
    )
    return None if is_text else "a binary file"
