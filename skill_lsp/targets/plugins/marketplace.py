"""A marketplace and its entries, each of which says where one plugin is."""

from functools import cached_property

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, joined
from skill_lsp.targets.plugins.manifest import Manifest
from skill_lsp.targets.plugins.outcomes import Outcomes
from skill_lsp.targets.plugins.paths import absent, kind_at, outside
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.wording import code, series

REFUSES_ENTRY = "not install this plugin"
# What each kind of source needs.
_SOURCE_KEYS = {
    "github": ("repo",),
    "url": ("url",),
    "git-subdir": ("url", "path"),
    "npm": ("package",),
    "archive": ("url",),
    "command": ("command",),
    "local": ("path",),
}


class Marketplace(Outcomes):
    def __init__(self, folder: str, manifest: Manifest) -> None:
        super().__init__(manifest.problems)
        self.folder = folder
        self.manifest = manifest
        self.name = manifest["name"].text
        listed = manifest["plugins"]
        self.entries = [PluginEntry(self, item) for item in listed.items() if item is not listed]

    @cached_property
    def by_name(self) -> "dict[str, PluginEntry]":
        """Of two entries with one name, the first counts."""
        return {entry.name: entry for entry in reversed(self.entries)}

    def hand_over(self, entry: "PluginEntry", problem: Problem) -> None:
        """A fault that the schema finds in an entry costs that plugin, and not the marketplace."""
        self._problems.pop(problem.fault, None)
        entry.report(problem.fault.costing("rejects", REFUSES_ENTRY, detail=problem.detail))


class PluginEntry(Outcomes):
    def __init__(self, marketplace: Marketplace, manifest: Manifest) -> None:
        super().__init__()
        self.marketplace = marketplace
        self.manifest = manifest
        self.name = manifest["name"].text
        # The plugin's folder, if that is in the marketplace's own. A refused entry has the one that it meant.
        self.folder: str | None = None

    def incomplete_source(self) -> Fault | None:
        source = self.manifest["source"]
        kind = source["source"].text
        missing = [code(key) for key in _SOURCE_KEYS.get(kind, ()) if key not in source]
        if not missing or source.problems:
            return None
        return source.fault(
            FaultKind.MISSING_FIELD, f"This `{kind}` source has no {series(missing)}", "Add it."
        )

    def place(self, source: Manifest, base: str, disk: Disk) -> None:
        """Find the folder that `source` names, starting from `base`."""
        top, folder = self.marketplace.folder, joined(base, source.text.replace("\\", "/"))
        kind = kind_at(folder, top, disk)
        if kind == "folder" and is_within(disk.real(folder), disk.real(top)):
            self.folder = folder
        if any(problem.fault.span == source.span for problem in self.problems):
            return
        if kind == "file":
            cause = f"{code(source.text)} is a file"
            fault = source.fault(FaultKind.BROKEN_PLUGIN_PATH, cause, "Name the plugin's folder.")
            self.refuse(fault, REFUSES_ENTRY)
        elif kind is None and is_within(folder, top):
            self.refuse(absent(source, folder, top, disk), REFUSES_ENTRY)
        elif self.folder is None:
            self.refuse(outside(source, "marketplace", top, disk), REFUSES_ENTRY)
