"""Finds the skills that can affect each other, so that part of a catalog can be arranged by itself."""

from collections.abc import Hashable, Iterable

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.target import Target


class RivalIndex:
    """The real paths of skills, by their target's `clash_keys`."""

    def __init__(self, target: Target, env: Environment, entries: Iterable[Entry]) -> None:
        self._target = target
        self._env = env
        self.keys: dict[str, tuple[Hashable, ...]] = {}
        self.holders: dict[Hashable, list[str]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        real = entry.candidate.real
        self.keys[real] = tuple(self._target.clash_keys(entry, self._env))
        for key in self.keys[real]:
            self.holders.setdefault(key, []).append(real)

    def remove(self, real: str) -> None:
        for key in self.keys.pop(real, ()):
            self.holders[key].remove(real)
            if not self.holders[key]:
                del self.holders[key]


def linked_to(keys: Iterable[Hashable], indexes: list[RivalIndex]) -> set[str]:
    """The skills that have one of the keys, those that share a key with them, and so on."""
    found: set[str] = set()
    seen = set(keys)
    pending = list(seen)
    while pending:
        key = pending.pop()
        for index in indexes:
            holders = [real for real in index.holders.get(key, ()) if real not in found]
            found.update(holders)
            new = {other for real in holders for other in index.keys[real]} - seen
            seen |= new
            pending += new
    return found
