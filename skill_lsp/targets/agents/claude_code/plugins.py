"""What Claude Code takes from a plugin, by its manifest and its marketplace's entry together."""

import posixpath

from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.files.paths import is_within, joined, name_of, parent, shown
from skill_lsp.targets.agents.claude_code import marketplaces
from skill_lsp.targets.agents.claude_code.plugin_hooks import add_hooks, add_hooks_file, add_hooks_of_entry
from skill_lsp.targets.agents.claude_code.roots import COMMANDS, MANIFEST, SKILLS
from skill_lsp.targets.discovery.roots import SKILL_FILE, Declared
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.plugins.format import MarketplaceFormat
from skill_lsp.targets.plugins.manifest import REFUSES_MARKETPLACE, Manifest, ManifestKind
from skill_lsp.targets.plugins.marketplace import Marketplace, PluginEntry
from skill_lsp.targets.plugins.paths import as_meant, not_a_folder, with_backslash, with_parent_steps
from skill_lsp.targets.plugins.plugin import LOADS_NOTHING, LoadedPlugin
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code

_WITH_BOM = frozenset({Mistake.BYTE_ORDER_MARK})
_PLUGIN = ManifestKind("claude-code-plugin.json", dialect=_WITH_BOM)
_ONE_SKILL = SKILLS._replace(min_depth=0, max_depth=0, exclusive=False)
_USUAL_HOOKS = "hooks/hooks.json"
# An entry with `"strict": false` and one of these cannot have a manifest.
_COMPONENTS = ("skills", "commands", "agents", "hooks", "outputStyles", "themes")
# The keys of a command in a manifest, and the frontmatter fields that they stand for.
_COMMAND_FIELDS = {
    "description": "description",
    "argumentHint": "argument-hint",
    "model": "model",
    "allowedTools": "allowed-tools",
}


class ClaudeCodePlugins(MarketplaceFormat):
    marketplace_kind = ManifestKind("claude-code-marketplace.json", REFUSES_MARKETPLACE, _WITH_BOM)

    def check_marketplace(self, marketplace: Marketplace) -> None:
        marketplaces.check_name(marketplace)

    def check_entry(self, entry: PluginEntry, env: Environment) -> None:
        marketplaces.check_entry(entry, env)

    def load(self, folder: str, env: Environment, entry: PluginEntry | None = None) -> LoadedPlugin:
        plugin = LoadedPlugin(folder, env, entry)
        if plugin.kind_at(f"{folder}/{MANIFEST}"):
            manifest = plugin.manifest = plugin.read(f"{folder}/{MANIFEST}", _PLUGIN)
            plugin.name = manifest["name"].text or plugin.name
            marketplaces.check_components(manifest, plugin, folder, env)
            if entry:
                marketplaces.check_dependencies(manifest, plugin, entry.marketplace)
                _check_strictness(plugin, entry.manifest)
        # A command hides a skill of the same name.
        _add_commands(plugin)
        _add_skills(plugin)
        _add_agents(plugin)
        _add_hooks(plugin)
        for key in ("outputStyles", "workflows"):
            _paths(plugin, _own(plugin, key))
        return plugin


def _check_strictness(plugin: LoadedPlugin, entry: Manifest) -> None:
    component = next((key for key in _COMPONENTS if key in entry), None)
    if entry["strict"].value is False and component:
        cause = f"`strict` is false and the entry has `{component}`, but the plugin has its own `plugin.json`"
        fault = entry["strict"].invalid(cause, "Set `strict` to true, so that the two add up.")
        plugin.refuse(fault._replace(fix=Fix.changing(fault.span, "true")))


def _own(plugin: LoadedPlugin, key: str) -> Manifest | None:
    return plugin.manifest[key] if plugin.manifest and key in plugin.manifest else None


def _of_entry(plugin: LoadedPlugin, key: str) -> Manifest | None:
    return plugin.entry.manifest[key] if plugin.entry and key in plugin.entry.manifest else None


def _paths(plugin: LoadedPlugin, setting: Manifest | None) -> list[tuple[Manifest, str]]:
    """The paths that lead somewhere. The rest are reported, or taken as meant if their form is refused."""
    if setting is None:
        return []
    found = []
    for written in setting.strings():
        path = joined(plugin.folder, as_meant(written.text))
        if not marketplaces.has_valid_form(written) or written.problems:
            if written.text and plugin.kind_at(path):
                found.append((written, path))
        elif "\\" in written.text:
            plugin.lose(with_backslash(written), LOADS_NOTHING)
        elif posixpath.normpath(written.text).startswith("../"):
            plugin.lose(with_parent_steps(written, "plugin", plugin.folder, plugin.env.disk), LOADS_NOTHING)
        elif fault := plugin.fault_in_path(written, path):
            plugin.lose(fault, LOADS_NOTHING)
        elif _is_dropped(plugin, path):
            cause = f"{code(written.text)} is a link that leads out of the marketplace"
            plugin.lose(
                written.fault(FaultKind.DROPPED_LINK, cause, "Copy the files here instead."), LOADS_NOTHING
            )
        else:
            found.append((written, path))
    return found


def _is_dropped(plugin: LoadedPlugin, path: str) -> bool:
    disk, entry = plugin.env.disk, plugin.entry
    if entry is None or entry.folder != plugin.folder:
        return False
    return not is_within(disk.real(path), disk.real(entry.marketplace.folder))


def _add_skills(plugin: LoadedPlugin) -> None:
    """`skills` adds to the usual folder, except in an entry for the marketplace's own folder."""
    folder, entry = plugin.folder, plugin.entry
    usual = [f"{folder}/skills"] if plugin.kind_at(f"{folder}/skills") == "folder" else []
    setting = _of_entry(plugin, "skills")
    own, listed = _skill_folders(plugin, _own(plugin, "skills")), _skill_folders(plugin, setting)
    is_declared = _own(plugin, "skills") is not None if plugin.manifest else bool(listed)
    if entry and setting and listed and entry.folder == entry.marketplace.folder:
        plugin.replacements["skill"] = setting
        paths = [*usual, *listed] if folder in listed else listed
    elif usual or is_declared or plugin.kind_at(f"{folder}/{SKILL_FILE}") != "file":
        paths = [*usual, *own, *listed]
    else:
        paths = [folder, *listed]
    for path in paths:
        if plugin.kind_at(f"{path}/{SKILL_FILE}") != "file":
            plugin.add_root(path, SKILLS._replace(exclusive=path != folder))
        # In a skills root, the folder's own SKILL.md loads as an ordinary skill.
        elif path != folder or entry or not parent(folder).endswith("/.claude/skills"):
            plugin.add_root(path, _ONE_SKILL)


def _skill_folders(plugin: LoadedPlugin, setting: Manifest | None) -> list[str]:
    folders = []
    for written, path in _paths(plugin, setting):
        if plugin.kind_at(path) == "folder":
            folders.append(path)
        else:
            plugin.lose(not_a_folder(written), LOADS_NOTHING)
    return folders


def _add_commands(plugin: LoadedPlugin) -> None:
    """The manifest's `commands` replace the usual folder, and the entry's add to either."""
    own = _own(plugin, "commands")
    if own is None:
        _add_command_folder(plugin, f"{plugin.folder}/commands")
    else:
        plugin.replacements["command"] = own
    for setting in filter(None, [own, _of_entry(plugin, "commands")]):
        for written, path in _paths(plugin, setting):
            _add_command_path(plugin, written, path)
        for name, command in setting.members().items():
            fields = tuple(
                (field, ", ".join(one.text for one in command[key].strings()))
                for key, field in _COMMAND_FIELDS.items()
                if command[key].strings()
            )
            for written, path in _paths(plugin, command["source"]):
                _add_command_path(plugin, written, path, Declared(name, fields))
            if command["content"].text and setting is own:
                from urllib.parse import quote

                path = f"{setting.path}#{quote(name, safe='')}"
                plugin.env.disk.embed(path, command["content"].text)
                plugin.add_file(path, COMMANDS, Declared(name, fields, is_embedded=True))
            elif command["content"].text:
                cause, remedy = (
                    "A marketplace's entry cannot give `content`",
                    "Move it to a file, and give `source`.",
                )
                plugin.lose(command["content"].invalid(cause, remedy), "leave this command out")


def _add_command_path(
    plugin: LoadedPlugin, written: Manifest, path: str, declared: Declared | None = None
) -> None:
    if plugin.kind_at(path) == "folder":
        _add_command_folder(plugin, path)
    elif path.endswith(".md"):
        plugin.add_file(path, COMMANDS, None if name_of(path) == SKILL_FILE else declared)
    else:
        cause = f"{code(written.text)} is not a Markdown file"
        plugin.lose(
            written.fault(FaultKind.BROKEN_PLUGIN_PATH, cause, "Rename it to end in `.md`."), LOADS_NOTHING
        )


def _add_command_folder(plugin: LoadedPlugin, folder: str) -> None:
    plugin.add_root(folder, COMMANDS)
    disk, manifest = plugin.env.disk, plugin.manifest or (plugin.entry and plugin.entry.manifest)
    for link in (f"{folder}/{name}" for name in sorted(disk.listing(folder).links)):
        is_command = link.endswith(".md") or not disk.is_file(link)
        if manifest and is_command and is_within(disk.real(link), disk.real(plugin.folder)):
            cause = f"{code(shown(link, plugin.folder))} is a link to another part of the plugin"
            fault = manifest["name"].fault(
                FaultKind.DROPPED_LINK, cause, "Copy it, or name its file in `commands`."
            )
            plugin.lose(fault, "make no command of it")


def _add_agents(plugin: LoadedPlugin) -> None:
    own = _own(plugin, "agents")
    plugin.agents = [path for _, path in _paths(plugin, own)] if own else [f"{plugin.folder}/agents"]
    plugin.agents += [path for _, path in _paths(plugin, _of_entry(plugin, "agents"))]


def _add_hooks(plugin: LoadedPlugin) -> None:
    own, usual = _own(plugin, "hooks"), f"{plugin.folder}/{_USUAL_HOOKS}"
    paths = dict.fromkeys([usual, *(path for _, path in _paths(plugin, own))])
    files = [path for path in paths if plugin.kind_at(path) == "file" and path.endswith(".json")]
    for path in files:
        add_hooks_file(plugin, path)
    if plugin.manifest and not (own or files):
        _check_misplaced_hooks(plugin, plugin.manifest)
    if plugin.manifest:
        add_hooks(plugin, plugin.manifest)
    if listed := _of_entry(plugin, "hooks"):
        add_hooks_of_entry(plugin, listed)


def _check_misplaced_hooks(plugin: LoadedPlugin, manifest: Manifest) -> None:
    for path in (f"{parent(manifest.path)}/{name}" for name in ("hooks.json", _USUAL_HOOKS)):
        if plugin.kind_at(path) == "file":
            cause = f"{code(shown(path, plugin.folder))} is in the manifest's folder"
            fault = manifest["name"].invalid(cause, f"Move it to `{_USUAL_HOOKS}`, beside that folder.")
            plugin.lose(fault, "run none of its hooks")
