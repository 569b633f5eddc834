"""The files that go with a skill: its scripts, references and assets, and the manifests of its plugin."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate, Plugin
from skill_lsp.text.limits import MAX_RESOURCES

T = TypeVar("T")

_NOT_PUBLISHED = (".git", "node_modules", "__pycache__", ".venv")


class Package:
    """Nothing is listed or read until it is asked for, and then only once for all of a skill's targets."""

    def __init__(
        self, candidates: Sequence[Candidate], disk: Disk, drafts: Mapping[str, Document] | None = None
    ) -> None:
        """`candidates` are the skill's file as each of its targets finds it.

        `drafts` has, by real path, what to read in place of the saved files while fixes are tried.
        """
        self._candidates = candidates
        self._disk = disk
        self._documents = dict(drafts or {})
        self._by_path: dict[str, Document] = {}
        self._links: list[str] = []
        self._derived: dict[Hashable, Any] = {}

    @property
    def folder(self) -> str:
        return self._candidates[0].folder

    @property
    def plugins(self) -> list[Plugin]:
        """Those that ship the skill. A folder can be a plugin for several agents, each with a manifest."""
        return list(dict.fromkeys(found.root.plugin for found in self._candidates if found.root.plugin))

    @cached_property
    def resources(self) -> list[str]:
        """The paths of the other files in the skill's folder, the shallowest first. A flat file has none.

        A skill inside this one has its own, and linked folders are not entered.
        """
        candidate = self._candidates[0]
        paths: list[str] = []
        pending = deque([] if candidate.is_flat else [candidate.folder])
        while pending and len(paths) <= MAX_RESOURCES:
            folder = pending.popleft()
            self._disk.depend_on(folder)
            listing = self._disk.listing(folder)
            if folder == candidate.folder or SKILL_FILE not in listing.files:
                paths += [f"{folder}/{name}" for name in listing.files]
                self._links += [f"{folder}/{name}" for name in sorted(listing.links)]
                entered = (n for n in listing.folders if n not in _NOT_PUBLISHED and n not in listing.links)
                pending += [f"{folder}/{name}" for name in entered]
        return [path for path in paths if path != candidate.path][:MAX_RESOURCES]

    def has_resource(self, path: str) -> bool:
        return path in self._resource_set

    @cached_property
    def _resource_set(self) -> frozenset[str]:
        return frozenset(self.resources)

    @property
    def links(self) -> list[str]:
        """The files and folders in the skill's folder that are symbolic links."""
        # Listing the resources finds them.
        _ = self.resources
        return self._links

    def relative(self, path: str) -> str:
        """For a path in the skill's folder."""
        return path[len(self.folder) + 1 :]

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What several rules need to know of these files, computed once."""
        if key not in self._derived:
            self._derived[key] = compute()
        result: T = self._derived[key]
        return result

    def read(self, path: str) -> Document:
        """Any file that belongs with the skill. A fault in it gives this path as `Fault.path`."""
        if path not in self._by_path:
            real = self._disk.real(path)
            if real not in self._documents:
                self._documents[real] = self._disk.read(path)
            self._by_path[path] = self._documents[real]
        return self._by_path[path]
