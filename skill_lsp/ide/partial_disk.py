"""A view of the disk that lists few skills, to keep the first diagnostics quick in a large workspace."""

from collections.abc import Collection, Iterable

from skill_lsp.files.disk import Listing
from skill_lsp.files.paths import lineage, parent, resolved
from skill_lsp.ide.tracked_disk import TrackedDisk
from skill_lsp.targets.discovery.roots import SKILL_FILE

# This many files and folders can be read in the time of a keystroke or two.
_MAX_PARTIAL_ENTRIES = 150


class PartialDisk(TrackedDisk):
    """Once it has listed its allowance of skills, it lists only those that lead to the `wanted` paths."""

    def __init__(self, wanted: Iterable[str]) -> None:
        super().__init__()
        self._wanted = {step for path in wanted for name in (path, resolved(path)) for step in lineage(name)}
        self._allowance = _MAX_PARTIAL_ENTRIES
        self._shown: dict[str, Listing] = {}
        # The folders whose listings leave something out.
        self.trimmed: set[str] = set()

    def listing(self, folder: str) -> Listing:
        listing = super().listing(folder)
        if folder not in self._shown:
            self._shown[folder] = self._trim(folder, listing)
        return self._shown[folder]

    def list_again(self, paths: Iterable[str], unseen: Collection[str]) -> dict[str, bool]:
        entries = super().list_again(paths, unseen)
        for entry in entries:
            self._shown.pop(parent(entry), None)
        return entries

    def _trim(self, folder: str, listing: Listing) -> Listing:
        flat = [name for name in listing.files if name.endswith(".md") and name != SKILL_FILE]
        optional = {
            name
            for name in (*listing.folders, *flat)
            if not name.startswith(".") and f"{folder}/{name}" not in self._wanted
        }
        if folder in self._wanted:
            if len(optional) <= _MAX_PARTIAL_ENTRIES:
                return listing
        elif len(optional) <= self._allowance:
            self._allowance -= len(optional)
            return listing
        self.trimmed.add(folder)
        return listing._replace(
            folders=tuple(name for name in listing.folders if name not in optional),
            files=tuple(name for name in listing.files if name not in optional),
        )
