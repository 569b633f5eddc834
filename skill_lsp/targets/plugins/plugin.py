"""One plugin as one target installs it."""

from functools import cached_property

from skill_lsp.files.paths import is_within, joined, name_of, parent
from skill_lsp.targets.discovery.roots import Declared, Plugin, Root, Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.plugins.manifest import Manifest, ManifestKind
from skill_lsp.targets.plugins.marketplace import PluginEntry
from skill_lsp.targets.plugins.outcomes import Outcomes, reason_for
from skill_lsp.targets.plugins.paths import absent, kind_at, not_a_folder, outside
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.wording import code

LOADS_NOTHING = "load nothing from it"
_OTHER_KEYS = (
    "commands agents hooks mcpServers lspServers outputStyles workflows themes experimental dependencies "
    "apps extensions contextFileName"
).split()
_OTHER_FILES = (
    "commands agents hooks bin output-styles workflows themes monitors policies hooks.json settings.json "
    ".mcp.json mcp.json .lsp.json .app.json GEMINI.md"
).split()


class LoadedPlugin(Outcomes):
    """A refused plugin keeps the roots that its author meant, so that its skills are still checked."""

    def __init__(self, folder: str, env: Environment, entry: PluginEntry | None) -> None:
        super().__init__()
        self.folder = folder
        self.env = env
        self.entry = entry
        self.name = entry.name if entry else name_of(folder)
        self.manifest: Manifest | None = None
        # All the JSON files that the target reads in it, including the manifest.
        self.files: list[Manifest] = []
        # Set where the target has a manifest that skill-lsp does not read.
        self.manifest_path: str | None = None
        # The files, or folders of them, that define its subagents.
        self.agents: list[str] = []
        # Each is a map from events to their hooks.
        self.hooks: list[Manifest] = []
        # By the kind of root, the setting that takes the place of the usual folder.
        self.replacements: dict[str, Manifest] = {}
        self._roots: list[Root] = []

    def read(self, path: str, kind: ManifestKind) -> Manifest:
        """Read one of its files, and take on that file's problems."""
        manifest = Manifest.read(path, kind, self.env)
        self.files.append(manifest)
        self.report(*manifest.problems)
        return manifest

    def add_root(self, path: str, walk: Walk) -> None:
        self._roots.append(Root(path, "plugin", walk))

    def add_file(self, path: str, walk: Walk, declared: Declared | None = None) -> None:
        root = Root(parent(path), "plugin", walk._replace(exclusive=False), None, name_of(path), declared)
        self._roots.append(root)

    def kind_at(self, path: str) -> str | None:
        return kind_at(path, self.folder, self.env.disk)

    def fault_in_path(self, written: Manifest, path: str) -> Fault | None:
        """Why nothing is at a path that a manifest gives."""
        disk = self.env.disk
        if not is_within(path, self.folder):
            return outside(written, "plugin", self.folder, disk)
        if self.kind_at(path):
            return None
        return absent(written, path, self.folder, disk, self.entry.marketplace.folder if self.entry else None)

    def has_folder(self, written: Manifest, path: str) -> bool:
        """Whether a folder is at the path, for a target that silently skips a bad one."""
        fault = not_a_folder(written) if self.kind_at(path) == "file" else self.fault_in_path(written, path)
        # A template gives the usual path even to plugins that have nothing of the kind.
        is_usual = path == f"{self.folder}/{written.key}"
        if fault and (not is_usual or self.kind_at(f"{parent(written.path)}/{written.key}")):
            self.lose(fault, LOADS_NOTHING)
        return fault is None

    def ignore_paths(self, setting: Manifest) -> None:
        """The target does not read this setting of the entry, so what only that names is lost."""
        for written in setting.strings():
            path = joined(self.folder, written.text)
            if path != self.folder and not any(is_within(path, root.path) for root in self._roots):
                cause = f"Only the marketplace's entry names {code(written.text)}"
                fault = written.fault(
                    FaultKind.UNSHIPPED_SKILL, cause, "Name it in the plugin's own manifest."
                )
                self.lose(fault, LOADS_NOTHING)

    @property
    def has_other_parts(self) -> bool:
        """Whether it has anything to offer besides skills."""
        manifests = [one for one in (self.manifest, self.entry and self.entry.manifest) if one]
        has_key = any(key in manifest for manifest in manifests for key in _OTHER_KEYS)
        return has_key or any(self.kind_at(f"{self.folder}/{name}") for name in _OTHER_FILES)

    @property
    def refusal(self) -> Problem | None:
        """The fault for which nothing in the plugin loads, wherever that is."""
        if self.entry:
            return self.entry.marketplace.rejection or self.entry.rejection or self.rejection
        return self.rejection

    @cached_property
    def plugin(self) -> Plugin:
        """The summary of it that its roots and skills carry."""
        is_in_place = self.entry is not None and self.entry.folder == self.folder
        return Plugin(
            self.name,
            self.folder,
            self.manifest.path if self.manifest else self.manifest_path,
            reason_for(self.refusal) if self.refusal else None,
            self.entry.marketplace.folder if self.entry and is_in_place else None,
            tuple(self.agents),
        )

    @cached_property
    def roots(self) -> list[Root]:
        """Highest rank first."""
        return [root._replace(plugin=self.plugin) for root in dict.fromkeys(self._roots)]
