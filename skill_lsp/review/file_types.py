"""What a file is, by its own name and first bytes. The folder that it is in never excuses it."""

import re

from skill_lsp.files.paths import name_of
from skill_lsp.lint.resource_kinds import SCRIPT_FOLDERS, SCRIPT_SUFFIXES
from skill_lsp.targets.discovery.roots import MARKDOWN_SUFFIXES

COMPILED = "a compiled program"
# `check` has no rules for these, but they run all the same.
_OTHER_SCRIPTS = r"(?i)\.(?:bat|cmd|vbs|psm1|fish|ksh|command|lua|r|pyw|pth|cts|applescript)\Z"
_PROGRAM_STARTS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm")
_ARCHIVE_STARTS = (b"PK\3\4", b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd")
_TAR_MARK, _TAR_MARK_OFFSET = b"ustar", 257


def is_script(relative: str, data: bytes) -> bool:
    name, folder = name_of(relative), name_of(relative.rpartition("/")[0])
    return (
        data.startswith(b"#!")
        or _suffix(name) in SCRIPT_SUFFIXES
        or ("." not in name and folder in SCRIPT_FOLDERS)
        or re.search(_OTHER_SCRIPTS, name) is not None
    )


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def _suffix(name: str) -> str:
    return name.rpartition(".")[2].lower()


def binary_type(relative: str, data: bytes) -> str | None:
    """None for text. A zero byte does not make a script or Markdown binary, since they still work."""
    if b"\0" not in data:
        return None
    if data.startswith(_PROGRAM_STARTS) or relative.endswith(".pyc"):
        return COMPILED
    if data.startswith(_ARCHIVE_STARTS) or data.startswith(_TAR_MARK, _TAR_MARK_OFFSET):
        return "an archive"
    is_text = (
        is_script(relative, data) or is_markdown(relative) or data.startswith((b"\xff\xfe", b"\xfe\xff"))
    )
    return None if is_text else "a binary file"
