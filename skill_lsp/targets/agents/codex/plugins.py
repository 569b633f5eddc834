"""Codex's plugins: which are installed, and the prefix that a manifest gives to every skill below it."""

from skill_lsp.document.json.reader import STRICT, json_in
from skill_lsp.files.paths import lineage, name_of
from skill_lsp.targets.discovery.roots import Walk
from skill_lsp.targets.environment import Environment, setting

# Codex takes the first of these that a folder has.
_MANIFEST_FOLDERS = (".codex-plugin", ".claude-plugin", ".cursor-plugin")
# The copy that Codex installs has no links.
WALK = Walk(min_depth=0, max_depth=6, folder_links=False, file_links=False)
# The portable Agent Plugins format has its skills straight under `skills/`.
PORTABLE_WALK = Walk(folder_links=False, file_links=False)


def installed_plugins(codex_home: str, config: dict[str, object], env: Environment) -> list[str]:
    """The folders of those that `config.toml` switches on."""
    plugins = config.get("plugins")
    if not isinstance(plugins, dict) or setting(config, "features", "plugins") is False:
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
        if (path := manifest_in(above, env)) and (name := _declared_name(path, env)) is not None:
            return name if name.strip() else name_of(above)
        if above == env.project and env.home is None:
            break
    return None


def manifest_in(folder: str, env: Environment) -> str | None:
    for name in _MANIFEST_FOLDERS:
        if name in env.disk.listing(folder).folders and env.disk.is_file(f"{folder}/{name}/plugin.json"):
            return f"{folder}/{name}/plugin.json"
    return None


def _declared_name(path: str, env: Environment) -> str | None:
    """None if Codex, which takes only strict JSON, cannot read the manifest."""
    reader = json_in(env.config_files.document(path))
    manifest = None if reader.faults(STRICT) else reader.value
    name = manifest.get("name", "") if isinstance(manifest, dict) else None
    return name if isinstance(name, str) else None
