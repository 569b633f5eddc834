"""How Codex installs a plugin. Its copy has no links, and a path that it cannot use is passed over."""

from skill_lsp.files.paths import joined, name_of, parent, shown
from skill_lsp.targets.agents.codex.plugins import PORTABLE_WALK, WALK, manifest_in
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.targets.plugins.format import MarketplaceFormat
from skill_lsp.targets.plugins.manifest import REFUSES_MARKETPLACE, Manifest, ManifestKind
from skill_lsp.targets.plugins.marketplace import REFUSES_ENTRY, Marketplace, PluginEntry
from skill_lsp.targets.plugins.paths import (
    as_meant,
    steps_to,
    with_parent_steps,
    without_dot_slash,
)
from skill_lsp.targets.plugins.plugin import LoadedPlugin
from skill_lsp.targets.plugins.portable import PORTABLE_MANIFEST, is_portable, read_portable
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.wording import code

_PLUGIN = ManifestKind("codex-plugin.json", needs_utf8=True)
_OWN_MANIFEST = ".codex-plugin/plugin.json"
_PORTABLE_VERSIONS = ("1.0.0",)
_RESERVED = (
    "openai-api-curated openai-bundled openai-curated openai-curated-remote openai-primary-runtime".split()
)


class CodexPlugins(MarketplaceFormat):
    marketplace_kind = ManifestKind("codex-marketplace.json", REFUSES_MARKETPLACE, needs_utf8=True)

    def is_plugin(self, manifest_path: str, env: Environment) -> bool:
        folder = manifest_path.removesuffix(f"/{PORTABLE_MANIFEST}")
        return manifest_path.endswith(_OWN_MANIFEST) or is_portable(folder, env)

    def check_marketplace(self, marketplace: Marketplace) -> None:
        if marketplace.name in _RESERVED:
            cause = f"The name {code(marketplace.name)} is reserved"
            fault = marketplace.manifest["name"].fault(FaultKind.INVALID_NAME, cause, "Choose another.")
            marketplace.report(fault.costing("alters", "refuse the marketplace, unless it is OpenAI's own"))

    def check_entry(self, entry: PluginEntry, env: Environment) -> None:
        manifest, top = entry.manifest, entry.marketplace.folder
        source = manifest["source"]
        for problem in source.problems:
            entry.marketplace.hand_over(entry, problem)
        for problem in manifest["name"].problems:
            if problem.fault.kind is FaultKind.WRONG_TYPE:
                entry.marketplace.refuse(problem.fault, REFUSES_MARKETPLACE)
            else:
                entry.marketplace.hand_over(entry, problem)
        if fault := entry.incomplete_source():
            entry.refuse(fault, REFUSES_ENTRY)
        path = source["path"] if source["source"].text == "local" else source
        if isinstance(path.value, str) and _is_offered(manifest):
            if fault := None if path.text in (".", "./") else _fault_in_form(path, "marketplace", top, env):
                entry.refuse(fault, REFUSES_ENTRY)
            entry.place(path, top, env.disk)

    def load(self, folder: str, env: Environment, entry: PluginEntry | None = None) -> LoadedPlugin:
        plugin = LoadedPlugin(folder, env, entry)
        if is_portable(folder, env):
            read_portable(plugin, _PORTABLE_VERSIONS)
            if _check_links(plugin, plugin.manifest, f"{folder}/skills"):
                plugin.add_root(f"{folder}/skills", PORTABLE_WALK)
            if plugin.kind_at(f"{folder}/{_OWN_MANIFEST}"):
                plugin.read(f"{folder}/{_OWN_MANIFEST}", _PLUGIN)
        else:
            _load_native(plugin)
        if plugin.manifest and plugin.manifest.is_readable:
            _check_manifest(plugin, plugin.manifest)
            if entry:
                plugin.ignore_paths(entry.manifest["skills"])
        return plugin


def _is_offered(entry: Manifest) -> bool:
    products = [product.lower() for product in strings(entry.value, "policy", "products")]
    is_for_codex = not products or "codex" in products
    return is_for_codex and entry["policy"]["installation"].text != "NOT_AVAILABLE"


def _fault_in_form(written: Manifest, what: str, top: str, env: Environment) -> Fault | None:
    if not written.text.startswith("./"):
        return without_dot_slash(written, what, top, env.disk)
    return with_parent_steps(written, what, top, env.disk) if ".." in written.text.split("/") else None


def _load_native(plugin: LoadedPlugin) -> None:
    """An entry stands in for a missing manifest, if it says more than where the plugin is."""
    folder, entry = plugin.folder, plugin.entry
    if path := manifest_in(folder, plugin.env):
        plugin.manifest = plugin.read(path, _PLUGIN)
        _add_skills(plugin, plugin.manifest)
    elif entry:
        if entry.manifest.members().keys() <= {"name", "source", "policy"}:
            cause = f"The plugin has no `{_OWN_MANIFEST}`"
            plugin.refuse(entry.manifest["name"].invalid(cause, "Add one, with this `name`."), REFUSES_ENTRY)
        _add_skills(plugin, entry.manifest)
    # On installing a plugin, Codex turns its command files into skills here.
    plugin.add_root(f"{folder}/.codex-plugin/migrated-command-skills", WALK)


def _add_skills(plugin: LoadedPlugin, manifest: Manifest) -> None:
    """The usable paths replace the usual folder."""
    folder, setting = plugin.folder, manifest["skills"]
    usual, listed = f"{folder}/skills", []
    for written in setting.strings():
        path = joined(folder, as_meant(written.text))
        if path == folder and written.text != "./.":
            cause, remedy = (
                f"{code(written.text)} names no folder inside the plugin",
                "Put the skills in one.",
            )
            fault: Fault | None = written.fault(FaultKind.BROKEN_PLUGIN_PATH, cause, remedy)
        else:
            fault = _fault_in_form(written, "plugin", folder, plugin.env)
        if fault:
            is_usual = path == usual or (path == folder and plugin.kind_at(usual))
            plugin.report(fault.costing("harmless" if is_usual else "loses", "ignore it"))
        elif not setting.problems:
            listed.append((written, path))
    if listed:
        plugin.replacements["skill"] = setting
    elif _check_links(plugin, manifest["name"], usual):
        plugin.add_root(usual, WALK)
    for written, path in listed:
        if plugin.has_folder(written, path) and _check_links(plugin, written, path):
            plugin.add_root(path, WALK._replace(exclusive=path != folder))


def _check_links(plugin: LoadedPlugin, place: Manifest | None, path: str) -> bool:
    """Whether a path in the plugin is still there in Codex's copy."""
    disk = plugin.env.disk
    link = next(
        (s for s in steps_to(path, plugin.folder) if name_of(s) in disk.listing(parent(s)).links), None
    )
    if link and place:
        cause = f"{code(shown(link, plugin.folder))} is a symbolic link"
        fault = place.fault(FaultKind.DROPPED_LINK, cause, "Copy the files here instead.")
        if path.endswith(".json"):
            plugin.refuse(fault)
        else:
            plugin.lose(fault, "install the plugin without those skills")
    return link is None


def _check_manifest(plugin: LoadedPlugin, manifest: Manifest) -> None:
    assert manifest.header is not None
    _check_links(plugin, manifest, manifest.path)
    for holder, _, key in manifest.header.duplicates:
        if holder is manifest.header.root and key.text in ("name", "version", "description", "skills"):
            cause = f"{code(key.text)} is given twice"
            plugin.refuse(manifest[key.text].fault(FaultKind.DUPLICATE_KEY, cause, "Remove one."))
    name, entry = manifest["name"], plugin.entry
    if name.problems or plugin.rejection:
        plugin.name = name.text or plugin.name
        return
    plugin.name = name.text if name.text.strip() else name_of(plugin.folder)
    if entry and entry.name != plugin.name and not entry.rejection:
        cause = f"The plugin calls itself {code(plugin.name)}"
        written = entry.manifest["name"]
        remedy = "Use one name here and in its manifest."
        plugin.refuse(written.fault(FaultKind.INVALID_NAME, cause, remedy, meant=plugin.name), REFUSES_ENTRY)
    elif not name.text.strip():
        # The installed copy is in a folder that is named for its version.
        plugin.name = manifest["version"].text or "local"
        fault = name.fault(FaultKind.MISSING_FIELD, "`name` is missing", "Add it.")
        plugin.report(fault.costing("alters", f"put {code(plugin.name + ':')} before its skills' names"))
