"""Finds those of a root's files whose short text has a word, with one search for them all."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

from skill_lsp.resolver.discover import FoundFiles
from skill_lsp.targets.discovery.roots import Candidate


class TextIndex:
    def __init__(self, files: FoundFiles, text_of: Callable[[Candidate], str]) -> None:
        """No text or word has a line end."""
        self.files = files
        self._text_of = text_of
        self._stale: set[str] = set()
        self._join()

    def forget(self, real: str) -> None:
        self._stale.add(real)

    def holding(self, words: Iterable[str]) -> list[Candidate]:
        """Those that have any of the words, in their order."""
        self._refresh()
        found = set()
        for word in words:
            start = 0
            while 0 <= (start := self._joined.find(word, start)) < len(self._joined):
                found.add(index := bisect_right(self._ends, start))
                start = self._ends[index]
        return [self.files.candidates[index] for index in sorted(found)]

    def _refresh(self) -> None:
        positions = self.files.positions_of(self._stale)
        self._stale.clear()
        if any(self._texts[at] != self._text_of(self.files.candidates[at]) for at in positions):
            self._join()

    def _join(self) -> None:
        self._texts = list(map(self._text_of, self.files.candidates))
        self._joined = "\n".join([*self._texts, ""])
        self._ends = list(accumulate([len(text) + 1 for text in self._texts]))
