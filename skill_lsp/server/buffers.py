"""An open file, and how it compares with the file on disk."""

import os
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
        self._hidden_bom = ""
        # The ASCII characters of the saved file, if that is not UTF-8.
        self._undecodable: str | None = None
        # What the buffer holds if it is unmodified: the file as last seen, or as the editor last had it.
        self._saved: str | None = None
        self._loaded: str | None = None
        self.is_on_disk = False
        self.read_saved()

    def read_saved(self) -> None:
        self.is_on_disk = os.path.exists(self.path)
        if not self.is_on_disk:
            self._hidden_bom, self._undecodable = "", None
            return
        saved = Disk().read(self.path)
        self._hidden_bom = BOM if self._hides_bom and saved.text.startswith(BOM) else ""
        self._undecodable = _ascii_of(saved.text) if saved.undecodable else None
        was_unmodified = self._is_unmodified
        self._saved = saved.text
        if was_unmodified or self._is_unmodified or self.content is None:
            self._loaded = self.text

    @property
    def content(self) -> str | None:
        """What saving would put on disk. None if it shows bytes that are not UTF-8, and is not edited."""
        if self._undecodable is not None and _ascii_of(self.text) == self._undecodable:
            return None
        return self.text if self.shows_bom else self._hidden_bom + self.text

    @property
    def is_deleted(self) -> bool:
        """The file was deleted or moved, and the editor only keeps its tab. Unsaved work still counts."""
        return not self.is_on_disk and self._is_unmodified

    @property
    def shows_bom(self) -> bool:
        return self.text.startswith(BOM)

    @property
    def _is_unmodified(self) -> bool:
        if self._saved is None:
            return False
        return self.text in (self._saved, self._loaded) or _lines_of(self.text) == _lines_of(self._saved)


def _lines_of(text: str) -> list[str]:
    """Editors hide a BOM, unify line endings, and add one to the last line."""
    return text.removeprefix(BOM).splitlines()


def _ascii_of(text: str) -> str:
    return re.sub(r"[^\n -~]+", "", text).rstrip("\n")
