"""The marketplaces and plugins among the user's files, each loaded when its folder is first needed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, lineage, name_of, shown
from skill_lsp.targets.config_files import ConfigFiles
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple

if TYPE_CHECKING:
    from skill_lsp.targets.plugins.manifest import Manifest
    from skill_lsp.targets.plugins.marketplace import Marketplace, PluginEntry
    from skill_lsp.targets.plugins.plugin import LoadedPlugin

_PUBLISHERS = [target for target in TARGETS.values() if target.locations.manifests]
# A folder that has none of these names is no marketplace, and is a plugin only if an entry names it.
PLUGIN_MARKERS = frozenset(
    path.partition("/")[0]
    for target in _PUBLISHERS
    for path in (*target.locations.manifests, *target.locations.marketplaces)
)
# These hold the manifests of a folder above them.
_MANIFEST_FOLDER = r"/(?:\.(?:\w+-)?plugin|\.github/plugin|\.agents/plugins)\Z"


class PublishedPlugin(NamedTuple):
    target: Target
    plugin: "LoadedPlugin"

    @property
    def why(self) -> str:
        """Why its target checks its skills."""
        manifest, entry = self.plugin.plugin.manifest, self.plugin.entry
        if manifest or entry is None:
            return f"in a plugin with `{shown(manifest or '', self.plugin.folder)}`"
        return f"shipped by `{shown(entry.marketplace.manifest.path, entry.marketplace.folder)}`"


class Publications:
    def __init__(self, disk: Disk, config_files: ConfigFiles) -> None:
        self._disk = disk
        self._config_files = config_files
        self._marketplaces: dict[str, list[tuple[Target, Marketplace]]] = {}
        self._entries: dict[str, list[tuple[Target, PluginEntry]]] = {}
        self._plugins: dict[tuple[Target, str, PluginEntry | None], PublishedPlugin] = {}
        # The folders on the way to a plugin that an entry names.
        self.ways_to_plugins: set[str] = set()

    def open(self, folder: str) -> None:
        """Read the marketplaces in a folder that has one of the markers. Outer folders come first."""
        if folder in self._marketplaces:
            return
        found = self._marketplaces[folder] = []
        for target, path in self._first_files(folder, "marketplaces"):
            marketplace = target.plugin_format.marketplace(folder, path, self._env(folder))
            if marketplace and not self._is_other_data(marketplace):
                found.append((target, marketplace))
                for entry in marketplace.entries:
                    if entry.folder:
                        self._entries.setdefault(entry.folder, []).append((target, entry))
                        self.ways_to_plugins.update(lineage(entry.folder))

    def plugins_at(self, folder: str) -> list[PublishedPlugin]:
        """One for each entry that names the folder, and for each other target that has a manifest in it."""
        found = [self._load(target, folder, entry) for target, entry in self._entries.get(folder, ())]
        if folder in self._marketplaces:
            for target, path in self._first_files(folder, "manifests"):
                is_listed = any(published.target is target for published in found)
                if not is_listed and target.plugin_format.is_plugin(path, self._env(folder)):
                    found.append(self._load(target, folder, None))
        return found

    def plugins_above(self, path: str) -> list[PublishedPlugin]:
        return [published for folder in lineage(path) for published in self.plugins_at(folder)]

    def marketplaces_above(self, path: str) -> "list[tuple[Target, Marketplace]]":
        return [pair for folder in lineage(path) for pair in self._marketplaces.get(folder, ())]

    def plugins_of(self, target: Target, marketplace: "Marketplace") -> list[PublishedPlugin]:
        return [self._load(target, entry.folder, entry) for entry in marketplace.entries if entry.folder]

    def files(self) -> "Iterator[tuple[Target, Manifest]]":
        """The marketplaces, manifests and files of hooks that have been read so far."""
        for marketplaces in self._marketplaces.values():
            yield from ((target, marketplace.manifest) for target, marketplace in marketplaces)
        for target, plugin in self._plugins.values():
            yield from ((target, manifest) for manifest in plugin.files)

    def files_above(self, path: str) -> "Iterator[tuple[Target, str, Manifest]]":
        """Those of the marketplaces and plugins that hold a path, each with the folder that it describes."""
        for target, marketplace in self.marketplaces_above(path):
            yield target, marketplace.folder, marketplace.manifest
        for target, plugin in self.plugins_above(path):
            yield from ((target, plugin.folder, manifest) for manifest in plugin.files)

    def with_drafts(self, path: str, drafts: Mapping[str, Document]) -> "Publications":
        """Those above a file, as they would be with other texts for some real paths."""
        drafted = Publications(self._disk, self._config_files.with_drafts(drafts))
        for folder in reversed(list(lineage(path))):
            if folder in self._marketplaces:
                drafted.open(folder)
        return drafted

    def is_current_above(self, path: str) -> bool:
        """Whether those above a path would load as they did, now that files have come or gone there."""
        return self._outcomes_above(path) == self.with_drafts(path, {})._outcomes_above(path)

    def _outcomes_above(self, path: str) -> list[object]:
        outcomes: list[object] = [
            (target, one.plugin, one.roots, one.problems, [file.path for file in one.files])
            for target, one in self.plugins_above(path)
        ]
        for target, marketplace in self.marketplaces_above(path):
            outcomes.append(
                (target, marketplace.problems, [(e.folder, e.problems) for e in marketplace.entries])
            )
        return outcomes

    def files_of(self, folders: Iterable[str]) -> set[str]:
        """Those that the plugins in these folders have, and any other for which one of them is refused."""
        plugins = [plugin for folder in folders for _, plugin in self.plugins_at(folder)]
        refusals = (plugin.refusal.fault.path for plugin in plugins if plugin.refusal)
        return {*(manifest.path for plugin in plugins for manifest in plugin.files), *filter(None, refusals)}

    def why_left_out(self, target: Target, candidate: Candidate, top: str) -> str | None:
        """Why someone who installs what is published in the folder `top` does not get this skill."""
        plugin = candidate.root.plugin
        if plugin and plugin.marketplace:
            return None
        for other, marketplace in self.marketplaces_above(candidate.path):
            has_own = marketplace.rejection or any(
                entry.folder or entry.rejection for entry in marketplace.entries
            )
            if other is target and has_own and is_within(marketplace.folder, top):
                return f"No entry of `{name_of(marketplace.manifest.path)}` that can be installed ships it"
        holders = [one for other, one in self.plugins_above(candidate.path) if other is target]
        if plugin is None and any(is_within(holder.folder, top) for holder in holders):
            return "It is in none of the folders that its plugin ships"
        return None

    def _is_other_data(self, marketplace: "Marketplace") -> bool:
        """Deep in a repository, a file that has none of a marketplace's fields is not meant as one."""
        keys = marketplace.manifest.members().keys()
        if not keys or not keys.isdisjoint(marketplace.manifest.kind.schema.required):
            return False
        opened = (folder for folder in lineage(marketplace.folder) if folder in self._marketplaces)
        top = next((folder for folder in opened if self._disk.listing(folder).has(".git")), None)
        return top not in (None, marketplace.folder)

    def _load(self, target: Target, folder: str, entry: "PluginEntry | None") -> PublishedPlugin:
        key = target, folder, entry
        if key not in self._plugins:
            self._plugins[key] = PublishedPlugin(
                target, target.plugin_format.load(folder, self._env(folder), entry)
            )
        return self._plugins[key]

    def _env(self, folder: str) -> Environment:
        return Environment(self._disk, self._config_files, folder)

    def _first_files(
        self, folder: str, kind: Literal["manifests", "marketplaces"]
    ) -> Iterator[tuple[Target, str]]:
        """For each target, the first of its `manifests` or `marketplaces` that the folder has."""
        for target in _PUBLISHERS:
            paths = (
                f"{folder}/{name}" for name in getattr(target.locations, kind) if self._has(folder, name)
            )
            if (path := next(paths, None)) and not re.search(_MANIFEST_FOLDER, folder):
                yield target, path

    def _has(self, folder: str, relative: str) -> bool:
        first, _, rest = relative.partition("/")
        listing = self._disk.listing(folder)
        if not rest:
            return first in listing.files
        return first in listing.folders and self._has(f"{folder}/{first}", rest)
