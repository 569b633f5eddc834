"""A disk for work that takes the files as they are at one moment, and so need not read any of them twice."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk

if TYPE_CHECKING:
    from skill_lsp.files.git_records import GitRecords

# Room for all the files of most projects, without holding the whole of a huge library in memory.
_MAX_CHARACTERS = 2_000_000
# What a document holds besides its text, counted as characters.
_OVERHEAD = 2_000


class CachingDisk(Disk):
    """Keeps documents, with all that is parsed from them, until it is full.

    It does not replace old ones with new: on a large tree, that takes longer than the reads that it saves.
    """

    def __init__(self) -> None:
        super().__init__()
        self._documents: dict[str, Document] = {}
        self._room = _MAX_CHARACTERS
        # Those that are kept for a while although there is no room.
        self._extra: dict[str, Document] | None = None
        self._ignored: dict[str, Collection[str]] = {}
        # None once caching has stopped.
        self._links: dict[str, str] | None = {}

    @cached_property
    def git(self) -> "GitRecords":
        from skill_lsp.files.git_records import GitRecords

        return GitRecords(self.depend_on, files_may_change=False)

    def _resolve(self, path: str) -> str:
        """Several agents' walks meet the same links, and following one asks the system about each folder."""
        if self._links is None:
            return super()._resolve(path)
        if path not in self._links:
            self._links[path] = super()._resolve(path)
        return self._links[path]

    def ignored_in(self, top: str) -> Collection[str]:
        if top not in self._ignored:
            self._ignored[top] = super().ignored_in(top)
        return self._ignored[top]

    def read(self, path: str) -> Document:
        document = self._documents.get(path) or (self._extra or {}).get(path)
        if document is None:
            document = super().read(path)
            if self._room > 0:
                self._documents[path] = document
                self._room -= len(document.text) + _OVERHEAD
            elif self._extra is not None:
                self._extra[path] = document
        return document

    @contextmanager
    def keeping_all(self) -> Iterator[None]:
        """For the work on one skill, which may come back to its files."""
        self._extra = {}
        try:
            yield
        finally:
            self._extra = None

    def make_room(self) -> None:
        """Start afresh if it is full, so that the next stage of the work can keep the files that it needs."""
        if self._room <= 0:
            self._documents, self._room = {}, _MAX_CHARACTERS

    def stop_caching(self) -> None:
        self._documents, self._room, self._links = {}, 0, None
