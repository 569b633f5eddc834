"""A mapping to sets of paths, for the large indexes in which nearly every key has one path."""

from collections.abc import Collection, Hashable, Iterator
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)


class PathsByKey(Generic[Key]):
    def __init__(self) -> None:
        # A set takes 216 bytes, and the server has a dozen keys for each skill.
        self._paths: dict[Key, str | set[str]] = {}

    def __iter__(self) -> Iterator[Key]:
        return iter(self._paths)

    def of(self, key: Key) -> Collection[str]:
        known = self._paths.get(key, ())
        return (known,) if isinstance(known, str) else known

    def add(self, key: Key, path: str) -> None:
        known = self._paths.setdefault(key, path)
        if isinstance(known, set):
            known.add(path)
        elif known != path:
            self._paths[key] = {known, path}

    def remove(self, key: Key, path: str) -> None:
        known = self._paths[key]
        if isinstance(known, set) and len(known) > 1:
            known.remove(path)
        else:
            del self._paths[key]

    def remove_key(self, key: Key) -> None:
        del self._paths[key]
