"""Copilot's plugins: which are installed, and where each keeps its skills and commands."""

import os

from skill_lsp.files.paths import name_of, paths_inside
from skill_lsp.targets.discovery.portable_plugin import is_portable
from skill_lsp.targets.discovery.roots import SKILL_FILE, Plugin, Root, Walk
from skill_lsp.targets.environment import Environment, setting, strings, tables

OWN_MANIFESTS = (".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json")
_MANIFESTS = (*OWN_MANIFESTS, ".claude-plugin/plugin.json")
_MARKETPLACES = tuple(manifest.replace("plugin.json", "marketplace.json") for manifest in _MANIFESTS)


def manifest_of(folder: str, env: Environment) -> dict[str, object]:
    return env.config(_first_file(folder, _MANIFESTS))


def _first_file(folder: str, names: tuple[str, ...]) -> str | None:
    return next(filter(os.path.isfile, (f"{folder}/{name}" for name in names)), None)


def roots_of_plugin(folder: str, skills: Walk, commands: Walk, env: Environment) -> list[Root]:
    """A path in the manifest takes the place of the usual folder."""
    manifest_path = _first_file(folder, _MANIFESTS)
    manifest, listing = env.config(manifest_path), env.disk.listing(folder)
    plugin = Plugin("".join(strings(manifest, "name")) or name_of(folder), folder, manifest_path)
    is_one_skill = SKILL_FILE in listing.files and "skills" not in listing.folders
    places = [(skills, strings(manifest, "skills") or ["." if is_one_skill else "skills"])]
    if not is_portable(manifest):
        places.append((commands, strings(manifest, "commands") or ["commands"]))
    return [
        Root(root, "plugin", walk, plugin) for walk, paths in places for root in paths_inside(folder, paths)
    ]


def installed_plugins(copilot_home: str, env: Environment) -> list[str]:
    """The folders of those that are switched on: copied in, or read in place from a local marketplace."""
    settings = env.config(f"{copilot_home}/settings.json")
    folders: list[str | None] = []
    for plugin in tables(env.config(f"{copilot_home}/config.json"), "installedPlugins"):
        chosen = setting(settings, "enabledPlugins", f"{plugin.get('name')}@{plugin.get('marketplace')}")
        if plugin.get("enabled") if chosen is None else chosen:
            folders += map(env.path_from, strings(plugin, "cache_path"))
    marketplaces = setting(settings, "extraKnownMarketplaces")
    if not isinstance(marketplaces, dict):
        marketplaces = {}
    for name in marketplaces:
        for market in filter(None, map(env.path_from, strings(marketplaces, name, "source", "path"))):
            for plugin in tables(env.config(_first_file(market, _MARKETPLACES)), "plugins"):
                if setting(settings, "enabledPlugins", f"{plugin.get('name')}@{name}") is True:
                    folders += (env.path_from(source, market) for source in strings(plugin, "source"))
    return list(filter(None, folders))
