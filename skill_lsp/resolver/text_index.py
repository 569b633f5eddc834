"""Finds the candidates whose short text has a word, with one search for them all."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate

from skill_lsp.targets.discovery.roots import Candidate


class TextIndex:
    def __init__(self, candidates: Mapping[str, Candidate], text_of: Callable[[Candidate], str]) -> None:
        """`candidates` are by real path. No text or word has a line end."""
        self._candidates = candidates
        self._in_order = list(candidates.values())
        self._text_of = text_of
        self._texts = {real: text_of(candidate) for real, candidate in candidates.items()}
        self._stale: set[str] = set()
        self._join()

    def forget(self, real: str) -> None:
        if real in self._candidates:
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
        return [self._in_order[index] for index in sorted(found)]

    def _refresh(self) -> None:
        fresh = {real: self._text_of(self._candidates[real]) for real in self._stale}
        self._stale.clear()
        if not fresh.items() <= self._texts.items():
            self._texts |= fresh
            self._join()

    def _join(self) -> None:
        self._joined = "".join(f"{text}\n" for text in self._texts.values())
        self._ends = list(accumulate(len(text) + 1 for text in self._texts.values()))
