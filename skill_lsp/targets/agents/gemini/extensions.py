"""How Gemini CLI installs an extension. There are no marketplaces, and skills are always in `skills/`."""

from skill_lsp.targets.discovery.roots import Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.plugins.format import PluginFormat
from skill_lsp.targets.plugins.manifest import ManifestKind
from skill_lsp.targets.plugins.marketplace import PluginEntry
from skill_lsp.targets.plugins.plugin import LoadedPlugin

_EXTENSION = ManifestKind("gemini-extension.json", "refuse the whole extension")


class GeminiExtensions(PluginFormat):
    def __init__(self, manifest_name: str, walk: Walk) -> None:
        self._manifest_name = manifest_name
        self._walk = walk

    def load(self, folder: str, env: Environment, entry: PluginEntry | None = None) -> LoadedPlugin:
        extension = LoadedPlugin(folder, env, None)
        extension.manifest = extension.read(f"{folder}/{self._manifest_name}", _EXTENSION)
        extension.name = extension.manifest["name"].text
        extension.add_root(f"{folder}/skills", self._walk)
        return extension
