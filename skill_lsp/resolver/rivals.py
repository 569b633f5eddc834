"""Finds the skills that can affect each other, so that part of a catalog can be arranged by itself."""

import sys
from collections.abc import Callable, Hashable, Iterable

from skill_lsp.resolver.paths_by_key import PathsByKey
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.precedence import Unnumbered, folded
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.target import Target


class RivalIndex:
    """The real paths of skills, by their target's `clash_keys`."""

    def __init__(self, target: Target, env: Environment, entries: Iterable[Entry]) -> None:
        self._target = target
        self._env = env
        # Most skills have one key, a name, which is kept bare to save memory.
        self._keys: dict[str, str | tuple[Hashable, ...]] = {}
        self.holders = PathsByKey[Hashable]()
        self._numbered: set[str] = set()
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        real = entry.candidate.real
        # All targets have much the same keys for a skill, which then share one string.
        own = self._target.clash_keys(entry, self._env)
        keys = tuple([sys.intern(key) if type(key) is str else key for key in own])
        self._keys[real] = keys[0] if len(keys) == 1 and isinstance(keys[0], str) else keys
        for key in keys:
            self.holders.add(key, real)
        self.note_arranged([entry])

    def remove(self, real: str) -> None:
        self._numbered.discard(real)
        for key in self.keys_of([real]):
            self.holders.remove(key, real)
        self._keys.pop(real, None)

    def note_arranged(self, entries: Iterable[Entry]) -> bool:
        """True if one has newly been given a numbered command, which links it to more skills."""
        is_new = False
        for entry in entries:
            real = entry.candidate.real
            if entry.problems and entry.command and folded(entry.command) not in self.keys_of([real]):
                is_new |= real not in self._numbered
                self._numbered.add(real)
            else:
                self._numbered.discard(real)
        return is_new

    def linked_to(self, reals: Iterable[str]) -> set[str]:
        """The skills that can affect these, or be affected by them."""
        numbered = set(self.keys_of(self._numbered))
        return linked_to(
            self.keys_of(reals), [self], lambda key: type(key) is not Unnumbered or key in numbered
        )

    def keys_of(self, reals: Iterable[str]) -> list[Hashable]:
        known = (self._keys.get(real, ()) for real in reals)
        return [key for keys in known for key in ((keys,) if isinstance(keys, str) else keys)]


def linked_to(
    keys: Iterable[Hashable], indexes: list[RivalIndex], matters: Callable[[Hashable], bool] | None = None
) -> set[str]:
    """The skills that have one of the keys, those that share a key with them, and so on."""
    found: set[str] = set()
    seen = set()
    pending = list(keys)
    while pending:
        key = pending.pop()
        if key in seen or (matters and not matters(key)):
            continue
        seen.add(key)
        for index in indexes:
            holders = [real for real in index.holders.of(key) if real not in found]
            found.update(holders)
            pending += index.keys_of(holders)
    return found
