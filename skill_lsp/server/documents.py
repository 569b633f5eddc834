"""The editor's open files, and its names for files and for places in them."""

import os
from collections.abc import Collection

from lsprotocol import types

from skill_lsp.document.source import Document
from skill_lsp.files.paths import lineage
from skill_lsp.server.buffers import Buffer
from skill_lsp.server.index import Index
from skill_lsp.server.positions import Positions
from skill_lsp.server.uris import path_of, uri_of
from skill_lsp.text.edits import Span
from skill_lsp.text.units import Unit


class Documents:
    """Passes every change to the index."""

    def __init__(self, index: Index) -> None:
        self._index = index
        # What the editor counts columns in.
        self.unit: Unit = "utf-16"
        self.buffers: dict[str, Buffer] = {}
        # The open files that have changed since their diagnostics were last sent.
        self.edited: set[str] = set()

    def update(self, buffer: Buffer) -> None:
        """The buffer is new, or has changed."""
        self.buffers[buffer.path] = buffer
        self.edited.add(buffer.path)
        if buffer.is_deleted:
            self._index.close(buffer.path)
        else:
            self._index.set_text(buffer.path, buffer.content)

    def close(self, buffer: Buffer) -> None:
        del self.buffers[buffer.path]
        self._index.close(buffer.path)

    def changed_on_disk(self, paths: Collection[str]) -> None:
        if paths:
            self._index.note_events(paths)
        changed = set(paths)
        for buffer in self.buffers.values():
            # A file can come or go with no event for its own path, as when it is behind a link.
            if buffer.is_on_disk == os.path.exists(buffer.path) and changed.isdisjoint(lineage(buffer.path)):
                continue
            before = buffer.content, buffer.is_deleted
            buffer.read_saved()
            if (buffer.content, buffer.is_deleted) != before:
                self.update(buffer)

    def buffer(self, uri: str) -> Buffer | None:
        return self.buffers.get(self.path_for(uri) or "")

    def path_for(self, uri: str) -> str | None:
        """An open file keeps the path that it was opened with, which also saves asking the disk."""
        opened = self._opened_as(uri)
        return opened.path if opened else path_of(uri)

    def version(self, uri: str) -> int | None:
        opened = self._opened_as(uri)
        return opened.version if opened else None

    def uris_for(self, path: str) -> list[str]:
        """The editor knows an open file by the URIs that it was opened with."""
        disk = self._index.current().disk
        real = disk.real(path)
        opened = [buffer.uri for buffer in self.buffers.values() if disk.real(buffer.path) == real]
        return opened or [uri_of(path)]

    def positions(self, file: str | Document) -> Positions:
        document = self._index.current().disk.read(file) if isinstance(file, str) else file
        buffer = self.buffers.get(document.path)
        return Positions(document, self.unit, shows_bom=bool(buffer and buffer.shows_bom))

    def location(self, path: str, span: Span) -> types.Location:
        return types.Location(self.uris_for(path)[0], self.positions(path).range(span))

    def _opened_as(self, uri: str) -> Buffer | None:
        return next((buffer for buffer in self.buffers.values() if buffer.uri == uri), None)
