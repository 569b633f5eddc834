"""An open file, and the text that saving it would put on disk."""

import re

from skill_lsp.files.disk import Disk
from skill_lsp.text.lines import BOM


class Buffer:
    def __init__(self, uri: str, path: str, text: str, version: int) -> None:
        self.uri = uri
        self.path = path
        self.text = text
        self.version = version
        self._hides_bom = not text.startswith(BOM)
        self.read_saved()

    def read_saved(self) -> None:
        saved = Disk().read(self.path)
        self._bom = BOM if self._hides_bom and saved.text.startswith(BOM) else ""
        self._undecodable = _ascii_of(saved.text) if saved.undecodable else None

    @property
    def content(self) -> str | None:
        """None while the buffer only stands for bytes that are not UTF-8, however the editor read them."""
        if self._undecodable is not None and _ascii_of(self.text) == self._undecodable:
            return None
        return self.text if self.shows_bom else self._bom + self.text

    @property
    def shows_bom(self) -> bool:
        return self.text.startswith(BOM)


def _ascii_of(text: str) -> str:
    return re.sub(r"[^\n -~]+", "", text).rstrip("\n")
