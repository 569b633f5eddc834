"""How Copilot installs a plugin. It is strict about marketplaces, and passes over a manifest's faults."""

import re
from collections.abc import Iterator

from skill_lsp.document.json.reader import json_in
from skill_lsp.files.paths import is_within, joined, parent, shown
from skill_lsp.targets.agents.copilot.plugins import COMMANDS, MANIFESTS, SKILLS
from skill_lsp.targets.discovery.roots import SKILL_FILE, Walk
from skill_lsp.targets.environment import Environment, setting, strings
from skill_lsp.targets.plugins.format import MarketplaceFormat
from skill_lsp.targets.plugins.manifest import REFUSES_MARKETPLACE, Manifest, ManifestKind
from skill_lsp.targets.plugins.marketplace import REFUSES_ENTRY, Marketplace, PluginEntry
from skill_lsp.targets.plugins.paths import outside
from skill_lsp.targets.plugins.plugin import LoadedPlugin
from skill_lsp.targets.plugins.portable import is_portable, read_portable
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code

_IGNORES_FILE = "ignore this manifest, or refuse the plugin if it is installed without a marketplace"
_PLUGIN = ManifestKind("copilot-plugin.json", _IGNORES_FILE)
_PORTABLE_VERSIONS = ("1.0.0", "1.1.0")
_OWN_FOLDERS = ("/.plugin", "/.github/plugin")


class CopilotPlugins(MarketplaceFormat):
    marketplace_kind = ManifestKind("copilot-marketplace.json", REFUSES_MARKETPLACE, needs_utf8=True)
    refuses_repeated_names = True

    def is_plugin(self, manifest_path: str, env: Environment) -> bool:
        """Many programs have a `plugin.json`, and a portable one is not specially for Copilot."""
        folder = parent(manifest_path)
        if folder.endswith(_OWN_FOLDERS):
            return True
        value, listing = json_in(env.config_files.document(manifest_path)).value, env.disk.listing(folder)
        declared = (joined(folder, path) for key in ("skills", "commands") for path in strings(value, key))
        has_skills = any(map(listing.has, ("skills", "commands", SKILL_FILE))) or any(declared)
        return has_skills and setting(value, "name") is not None and not is_portable(folder, env)

    def marketplace(self, folder: str, path: str, env: Environment) -> Marketplace | None:
        value = json_in(env.config_files.document(path)).value
        is_like_one = setting(value, "owner") is not None and setting(value, "plugins") is not None
        # A file at the top may be the source of another agent's.
        is_alone = not env.disk.listing(parent(path)).has(".claude-plugin")
        is_own = parent(path) != folder or (is_like_one and is_alone)
        return super().marketplace(folder, path, env) if is_own else None

    def check_entry(self, entry: PluginEntry, env: Environment) -> None:
        marketplace, source = entry.marketplace, entry.manifest["source"]
        if fault := entry.incomplete_source():
            marketplace.refuse(fault, REFUSES_MARKETPLACE)
        if isinstance(source.value, str):
            root = marketplace.manifest["metadata"]["pluginRoot"]
            entry.place(source, joined(marketplace.folder, root.text), env.disk)
            if root.text == "./" and entry.folder == marketplace.folder:
                cause = "`pluginRoot` and `source` join as `.//`, which counts as outside the marketplace"
                fault = source.fault(FaultKind.BROKEN_PLUGIN_PATH, cause, "Remove `pluginRoot`.")
                entry.refuse(fault, REFUSES_ENTRY)

    def load(self, folder: str, env: Environment, entry: PluginEntry | None = None) -> LoadedPlugin:
        plugin = LoadedPlugin(folder, env, entry)
        if is_portable(folder, env):
            read_portable(plugin, _PORTABLE_VERSIONS)
            plugin.add_root(f"{folder}/skills", SKILLS)
        else:
            manifest = _first_readable(plugin)
            is_one_skill = plugin.kind_at(f"{folder}/{SKILL_FILE}") and not plugin.kind_at(f"{folder}/skills")
            _add(
                plugin,
                manifest and manifest["skills"],
                SKILLS,
                folder if is_one_skill else f"{folder}/skills",
            )
            _add(plugin, manifest and manifest["commands"], COMMANDS, f"{folder}/commands")
        if entry and entry.folder == folder:
            plugin.ignore_paths(entry.manifest["skills"])
            plugin.ignore_paths(entry.manifest["commands"])
            for link in _dangling_links(plugin):
                cause = f"{code(shown(link, folder))} is a link that leads nowhere"
                plugin.refuse(
                    entry.manifest["name"].fault(FaultKind.DROPPED_LINK, cause, "Correct or remove it.")
                )
        return plugin


def _first_readable(plugin: LoadedPlugin) -> Manifest | None:
    for path in (f"{plugin.folder}/{name}" for name in MANIFESTS):
        if plugin.kind_at(path) == "file":
            manifest = plugin.read(path, _PLUGIN)
            plugin.manifest = manifest if manifest.is_readable else plugin.manifest or manifest
            if manifest.is_readable:
                plugin.name = manifest["name"].text or plugin.name
                return manifest
            # From a marketplace, the plugin still gets the usual folders.
            is_costly = plugin.entry is None or re.search("skills|commands|schema", manifest.document.text)
            for problem in manifest.problems:
                if problem.effect == "rejects":
                    plugin.report(problem.fault.costing("loses" if is_costly else "alters", _IGNORES_FILE))
    return None


def _add(plugin: LoadedPlugin, declared: Manifest | None, walk: Walk, usual: str) -> None:
    """Whatever is declared takes the place of the usual folder, even if it is not a path."""
    if declared is None or declared.value in (None, ""):
        plugin.add_root(usual, walk)
        return
    if "paths" in declared and declared["exclusive"].value is not True:
        plugin.add_root(usual, walk)
    else:
        plugin.replacements[walk.kind] = declared
    paths = [*declared.strings(), *declared["paths"].strings()]
    faults = [one.fault for one in declared.problems if one.fault.kind is not FaultKind.MISSPELT_FIELD]
    faults += [
        outside(written, "plugin", plugin.folder, plugin.env.disk)
        for written in paths
        if not is_within(joined(plugin.folder, written.text), plugin.folder)
    ]
    if faults:
        for fault in faults:
            plugin.lose(fault, f"load none of the plugin's {walk.kind}s")
        return
    for written in paths:
        path = joined(plugin.folder, written.text)
        if walk.kind == "command" and plugin.kind_at(path) == "file":
            plugin.add_file(path, walk)
        elif plugin.has_folder(written, path):
            plugin.add_root(path, walk._replace(exclusive=False) if path == plugin.folder else walk)


def _dangling_links(plugin: LoadedPlugin) -> Iterator[str]:
    """One anywhere stops the copy. Only the usual folders are searched, as git may ignore the others."""
    pending = [f"{plugin.folder}/{name}" for name in ("skills", "commands", "agents")]
    while pending:
        listing = plugin.env.disk.listing(folder := pending.pop())
        yield from (f"{folder}/{name}" for name in listing.dangling)
        entered = (name for name in listing.folders if name not in listing.links and name[0] != ".")
        pending += [f"{folder}/{name}" for name in entered if name != "node_modules"]
