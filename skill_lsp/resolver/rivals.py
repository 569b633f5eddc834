"""Finds the skills that can affect each other, so that part of a catalog can be arranged by itself."""

from collections.abc import Callable, Hashable, Iterable

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.precedence import Unnumbered
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.target import Target


class RivalIndex:
    """The real paths of skills, by their target's `clash_keys`."""

    def __init__(self, target: Target, env: Environment, entries: Iterable[Entry]) -> None:
        self._target = target
        self._env = env
        self.keys: dict[str, tuple[Hashable, ...]] = {}
        self.holders: dict[Hashable, list[str]] = {}
        self._numbered: set[str] = set()
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        real = entry.candidate.real
        self.keys[real] = tuple(self._target.clash_keys(entry, self._env))
        for key in self.keys[real]:
            self.holders.setdefault(key, []).append(real)
        if _may_have_number(entry):
            self._numbered.add(real)

    def note_arranged(self, entries: Iterable[Entry]) -> bool:
        """These have been arranged again. True if that may link them to more skills."""
        may_link_more = False
        for entry in entries:
            if not _may_have_number(entry):
                self._numbered.discard(entry.candidate.real)
            elif (real := entry.candidate.real) not in self._numbered:
                self._numbered.add(real)
                may_link_more |= any(isinstance(key, Unnumbered) for key in self.keys.get(real, ()))
        return may_link_more

    def linked_to(self, reals: Iterable[str]) -> set[str]:
        """The skills that can affect these, or be affected by them."""
        keys = [key for real in reals for key in self.keys.get(real, ())]
        return linked_to(keys, [self], self._matters)

    def _matters(self, key: Hashable) -> bool:
        return not isinstance(key, Unnumbered) or not self._numbered.isdisjoint(self.holders[key])

    def remove(self, real: str) -> None:
        self._numbered.discard(real)
        for key in self.keys.pop(real, ()):
            self.holders[key].remove(real)
            if not self.holders[key]:
                del self.holders[key]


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
            holders = [real for real in index.holders.get(key, ()) if real not in found]
            found.update(holders)
            pending += [other for real in holders for other in index.keys[real]]
    return found


def _may_have_number(entry: Entry) -> bool:
    """An agent reports each skill that it gives a numbered command."""
    return bool(entry.problems and entry.command)
