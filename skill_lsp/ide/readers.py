"""Which skills' findings depend on what."""

from collections.abc import Collection, Iterator


class Readers:
    """For each path or name, the skills that depend on it."""

    def __init__(self) -> None:
        # Most keys have one reader, and a set for each would take a tenth of the server's memory.
        self._by_key: dict[str, str | set[str]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_key)

    def add(self, key: str, reader: str) -> None:
        known = self._by_key.setdefault(key, reader)
        if isinstance(known, set):
            known.add(reader)
        elif known != reader:
            self._by_key[key] = {known, reader}

    def of(self, key: str) -> Collection[str]:
        known = self._by_key.get(key, ())
        return (known,) if isinstance(known, str) else known

    def remove(self, key: str) -> None:
        del self._by_key[key]
