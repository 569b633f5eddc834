"""Copilot's plugins: which are installed, and where their manifests are."""

import os

from skill_lsp.files.paths import joined
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Walk
from skill_lsp.targets.environment import Environment, setting, strings, tables

OWN_MANIFESTS = (".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json")
MANIFESTS = (*OWN_MANIFESTS, ".claude-plugin/plugin.json")
OWN_MARKETPLACES = ("marketplace.json", ".plugin/marketplace.json", ".github/plugin/marketplace.json")
_MARKETPLACES = (*OWN_MARKETPLACES, ".claude-plugin/marketplace.json")
SKILLS = Walk(min_depth=0, max_depth=ANY_DEPTH, inside_skills=False)
COMMANDS = Walk(max_depth=0, min_depth=0, any_case=True, flat=(".md",), kind="command", exclusive=False)


def _first_file(folder: str, names: tuple[str, ...]) -> str | None:
    return next(filter(os.path.isfile, (f"{folder}/{name}" for name in names)), None)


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
            listed = env.config(_first_file(market, _MARKETPLACES))
            base = joined(market, "".join(strings(listed, "metadata", "pluginRoot")))
            for plugin in tables(listed, "plugins"):
                if setting(settings, "enabledPlugins", f"{plugin.get('name')}@{name}") is True:
                    folders += (env.path_from(source, base) for source in strings(plugin, "source"))
    return list(filter(None, folders))
