"""The plugins that Claude Code has in a session: those in a skills root, and those that are switched on."""

from collections.abc import Iterator

from skill_lsp.files.paths import is_within, on_disk, parent
from skill_lsp.targets.agents.claude_code.plugins import ClaudeCodePlugins
from skill_lsp.targets.agents.claude_code.roots import MARKETPLACE, user_folder
from skill_lsp.targets.agents.claude_code.settings import settings_of
from skill_lsp.targets.discovery.roots import Root
from skill_lsp.targets.environment import Environment, setting, strings, tables
from skill_lsp.targets.plugins.marketplace import Marketplace

_FORMAT = ClaudeCodePlugins()


def roots_in_skills_folder(folder: str, env: Environment) -> list[Root]:
    plugin, settings = _FORMAT.load(folder, env), settings_of(env)
    if plugin.manifest is None or setting(settings, "enabledPlugins", f"{plugin.name}@skills-dir") is False:
        return []
    # The folder's own SKILL.md loads as an ordinary skill.
    return [root for root in plugin.roots if root.path != folder or root.walk.max_depth]


def installed_roots(keys: list[str], env: Environment) -> Iterator[Root]:
    """Each key is `plugin@marketplace`. A marketplace that is a local folder is read in place."""
    store = f"{user_folder(env)}/plugins"
    known = env.config(f"{store}/known_marketplaces.json")
    marketplaces: dict[str, tuple[Marketplace | None, bool]] = {}
    for key in keys:
        name, _, market = key.partition("@")
        if market not in marketplaces:
            record = known.get(market) or setting(settings_of(env), "extraKnownMarketplaces", market)
            marketplaces[market] = _marketplace(record, env)
        marketplace, is_local = marketplaces[market]
        entry = marketplace.by_name.get(name) if marketplace else None
        folder = entry.folder if entry and entry.folder and is_local else _copy_of(key, store, env)
        if folder:
            plugin = _FORMAT.load(folder, env, entry)
            if plugin.manifest is None:
                plugin.name = name
            yield from plugin.roots


def _marketplace(record: object, env: Environment) -> tuple[Marketplace | None, bool]:
    """With whether it is a local one, and not a clone."""
    is_local = setting(record, "source", "source") in ("directory", "file")
    places = strings(record, "source", "path") if is_local else strings(record, "installLocation")
    place = env.path_from(places[0]) if places else None
    if place is None:
        return None, is_local
    path = place if env.disk.is_file(place) else f"{place}/{MARKETPLACE}"
    folder = path.removesuffix(f"/{MARKETPLACE}") if path.endswith(MARKETPLACE) else parent(path)
    return (_FORMAT.marketplace(folder, path, env) if env.disk.is_file(path) else None), is_local


def _copy_of(key: str, store: str, env: Environment) -> str | None:
    for install in tables(env.config(f"{store}/installed_plugins.json"), "plugins", key):
        projects = map(env.path_from, strings(install, "projectPath"))
        if all(is_within(env.project, on_disk(project)) for project in projects if project):
            return next((env.path_from(path) for path in strings(install, "installPath")), None)
    return None
