"""Recognises the file that git writes in place of a symbolic link, where it cannot make one."""

import re

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import joined, parent
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.wording import code

_MAX_LENGTH = 500
_PATH = r"[\w.][^\r\n\0<>:\"|?*`#]*"
_REMEDY = "Clone with `-c core.symlinks=true`, which on Windows needs Developer Mode, or commit a copy."


def link_as_text(document: Document, disk: Disk) -> Fault | None:
    """Such a file holds the link's target and nothing else. An editor may have added a line end."""
    if len(document.text) >= _MAX_LENGTH:
        return None
    target = document.text.rstrip("\r\n")
    if not re.fullmatch(_PATH, target) or not target.strip("./"):
        return None
    path = joined(parent(document.path), target)
    if path == document.path or not (disk.exists(path) or re.fullmatch(r"\.\./\S+\.md", target)):
        return None
    cause = f"This is a symbolic link to {code(target)} that was checked out as a text file"
    return FaultKind.LINK_AS_TEXT.at(Span(0, len(target)), cause, _REMEDY)
