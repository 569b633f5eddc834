"""Codex's plugins: their roots, and the prefix that a manifest gives to every skill below it."""

import os

from skill_lsp.document.json.reader import STRICT, json_in
from skill_lsp.files.paths import lineage, name_of, paths_inside
from skill_lsp.targets.discovery.portable_plugin import is_portable
from skill_lsp.targets.discovery.roots import Plugin, Root, Walk
from skill_lsp.targets.environment import Environment, setting, strings

# Codex takes the first of these that a folder has.
_MANIFEST_FOLDERS = (".codex-plugin", ".claude-plugin", ".cursor-plugin")
# The portable Agent Plugins format has its skills straight under `skills/`.
PORTABLE_WALK = Walk(file_links=False)


def roots_of_plugin(folder: str, walk: Walk, env: Environment) -> list[Root]:
    manifest_path: str | None = f"{folder}/plugin.json"
    if is_portable(manifest := env.config(manifest_path)):
        paths, walk = ["skills"], PORTABLE_WALK
    elif manifest_path := _manifest_in(folder, env):
        manifest = env.config(manifest_path)
        paths = [path for path in strings(manifest, "skills") if path.startswith("./")] or ["skills"]
        # On installing a plugin, Codex turns its command files into skills here.
        paths.append(".codex-plugin/migrated-command-skills")
    else:
        return []
    name = "".join(strings(manifest, "name")).strip() or name_of(folder)
    plugin = Plugin(name, folder, manifest_path)
    return [Root(root, "plugin", walk, plugin) for root in paths_inside(folder, paths)]


def installed_plugins(codex_home: str, env: Environment) -> list[str]:
    """The folders of those that `config.toml` switches on."""
    plugins = setting(env.config(f"{codex_home}/config.toml"), "plugins")
    if not isinstance(plugins, dict):
        return []
    folders = []
    for key in sorted(plugins):
        name, _, marketplace = key.rpartition("@")
        cache = f"{codex_home}/plugins/cache/{marketplace}/{name}"
        versions = env.disk.listing(cache).folders
        if versions and setting(plugins, key, "enabled") is not False:
            folders.append(f"{cache}/{max(versions, key=_version_order)}")
    return folders


def _version_order(version: str) -> tuple[bool, list[str]]:
    return version == "local", [part.zfill(12) for part in version.split(".")]


def namespace_above(folder: str, env: Environment) -> str | None:
    """The name in the nearest valid manifest, whether or not that plugin is installed."""
    for above in lineage(folder):
        if (path := _manifest_in(above, env)) and (name := _declared_name(path, env)) is not None:
            return name if name.strip() else name_of(above)
        if above == env.project and env.home is None:
            break
    return None


def _manifest_in(folder: str, env: Environment) -> str | None:
    for name in _MANIFEST_FOLDERS:
        if name in env.disk.listing(folder).folders and os.path.isfile(f"{folder}/{name}/plugin.json"):
            return f"{folder}/{name}/plugin.json"
    return None


def _declared_name(path: str, env: Environment) -> str | None:
    """None if Codex, which takes only strict JSON, cannot read the manifest."""
    reader = json_in(env.config_files.document(path))
    manifest = None if reader.faults(STRICT) else reader.value
    name = manifest.get("name", "") if isinstance(manifest, dict) else None
    return name if isinstance(name, str) else None
