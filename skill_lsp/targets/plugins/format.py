"""How one target installs plugins. Each agent that has them subclasses this."""

from abc import ABC, abstractmethod

from skill_lsp.targets.catalog.precedence import RENAME
from skill_lsp.targets.discovery.roots import Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.plugins.manifest import REFUSES_MARKETPLACE, Manifest, ManifestKind
from skill_lsp.targets.plugins.marketplace import REFUSES_ENTRY, Marketplace, PluginEntry
from skill_lsp.targets.plugins.plugin import LoadedPlugin
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code


class PluginFormat(ABC):
    def is_plugin(self, manifest_path: str, env: Environment) -> bool:
        """Whether one of the target's `manifests` is for this target, and not for another program."""
        return True

    def marketplace(self, folder: str, path: str, env: Environment) -> Marketplace | None:
        """Read one of the target's `marketplaces`. None if the file is another program's."""
        return None

    @abstractmethod
    def load(self, folder: str, env: Environment, entry: PluginEntry | None = None) -> LoadedPlugin:
        """Install the plugin in `folder`, from a marketplace's entry if it has one."""


class UndocumentedPlugins(PluginFormat):
    """For a target where all that is known of plugins is that their skills are in `skills/`."""

    def __init__(self, manifest_name: str, walk: Walk) -> None:
        self._manifest_name = manifest_name
        self._walk = walk

    def load(self, folder: str, env: Environment, entry: PluginEntry | None = None) -> LoadedPlugin:
        plugin = LoadedPlugin(folder, env, None)
        plugin.name, plugin.manifest_path = "", f"{folder}/{self._manifest_name}"
        plugin.add_root(f"{folder}/skills", self._walk)
        return plugin


class MarketplaceFormat(PluginFormat):
    marketplace_kind: ManifestKind
    # Two entries with one name cost the whole marketplace, and not just the second.
    refuses_repeated_names = False

    def marketplace(self, folder: str, path: str, env: Environment) -> Marketplace | None:
        marketplace = Marketplace(folder, Manifest.read(path, self.marketplace_kind, env))
        self.check_marketplace(marketplace)
        for entry in marketplace.entries:
            self.check_entry(entry, env)
            if entry.name and (first := marketplace.by_name[entry.name]) is not entry:
                self._refuse_repeat(entry, first)
        return marketplace

    def check_marketplace(self, marketplace: Marketplace) -> None:
        """Add any problem that the schema cannot state."""

    @abstractmethod
    def check_entry(self, entry: PluginEntry, env: Environment) -> None:
        """Find the entry's folder, and say what its faults cost."""

    def _refuse_repeat(self, entry: PluginEntry, first: PluginEntry) -> None:
        cause, remedy = f"An earlier entry is also called {code(entry.name)}", RENAME
        fault = entry.manifest["name"].fault(FaultKind.NAME_COLLISION, cause, remedy)
        if self.refuses_repeated_names:
            entry.marketplace.refuse(fault, REFUSES_MARKETPLACE)
        else:
            entry.refuse(fault, REFUSES_ENTRY)
        if entry.folder == first.folder:
            entry.folder = None
