"""The roots that Claude Code's plugins add."""

import os
from collections.abc import Iterator
from typing import Any

from skill_lsp.files.paths import is_within, name_of, on_disk, parent
from skill_lsp.targets.agents.claude_code.settings import read_settings
from skill_lsp.targets.discovery.roots import ANY_DEPTH, SKILL_FILE, Plugin, Root, Walk
from skill_lsp.targets.environment import Environment, setting, strings, tables

MANIFEST = ".claude-plugin/plugin.json"
SKILLS = Walk(hidden=True)
COMMANDS = Walk(
    min_depth=0,
    max_depth=ANY_DEPTH,
    hidden=True,
    skipped_folders=("node_modules",),
    flat=(".md",),
    flat_depth=ANY_DEPTH,
    kind="command",
    exclusive=False,
)
_ONE_SKILL = SKILLS._replace(min_depth=0, max_depth=0, exclusive=False)


def enabled_plugins(env: Environment, user_folder: str | None, skill_roots: list[Root]) -> Iterator[Root]:
    """The roots of the plugins that are in a skills root, and of those that the settings switch on."""
    settings = read_settings(env, user_folder)
    for root in skill_roots:
        for name in env.disk.listing(root.path).folders:
            folder = f"{root.path}/{name}"
            if env.disk.listing(folder).has(parent(MANIFEST)):
                plugin = setting(env.config(f"{folder}/{MANIFEST}"), "name")
                if plugin and setting(settings, "enabledPlugins", f"{plugin}@skills-dir") is not False:
                    # The folder's own SKILL.md loads as an ordinary skill.
                    yield from (found for found in roots_of_plugin(folder, env) if found.path != folder)
    switches = settings.get("enabledPlugins")
    if not user_folder or not isinstance(switches, dict):
        return
    for key, is_on in switches.items():
        if is_on and (installed := _installed_folder(key, env, f"{user_folder}/plugins", settings)):
            yield from roots_of_plugin(installed, env, key.partition("@")[0])


def _installed_folder(key: str, env: Environment, store: str, settings: dict[str, Any]) -> str | None:
    """Where `plugin@marketplace` is: in the store, or in place if its marketplace is a local folder."""
    for install in tables(env.config(f"{store}/installed_plugins.json"), "plugins", key):
        projects = map(env.path_from, strings(install, "projectPath"))
        if all(is_within(env.project, on_disk(project)) for project in projects if project):
            return next((env.path_from(path) for path in strings(install, "installPath")), None)
    name, _, marketplace = key.partition("@")
    for path in strings(settings, "extraKnownMarketplaces", marketplace, "source", "path"):
        folder = env.path_from(path)
        for plugin in tables(env.config(folder and f"{folder}/.claude-plugin/marketplace.json"), "plugins"):
            if plugin.get("name") == name:
                return next((env.path_from(source, folder) for source in strings(plugin, "source")), None)
    return None


def roots_of_plugin(folder: str, env: Environment, default_name: str | None = None) -> list[Root]:
    """The manifest's `skills` add to the usual folder, and its `commands` replace the usual one."""
    manifest = env.config(f"{folder}/{MANIFEST}")
    name = next(iter(strings(manifest, "name")), "") or default_name or name_of(folder)

    def declared(key: str) -> list[str]:
        paths = (env.path_from(path, folder) for path in strings(manifest, key))
        return [path for path in paths if path and is_within(path, folder)]

    has_skills = "skills" in manifest or os.path.isdir(f"{folder}/skills")
    walks: dict[str, Walk] = {}
    other_paths = declared("skills") if has_skills else [folder]
    for path in [f"{folder}/skills", *other_paths]:
        if SKILL_FILE in env.disk.listing(path).files:
            walks[path] = _ONE_SKILL
        elif path != folder or has_skills:
            walks[path] = SKILLS._replace(exclusive=path != folder)
    commands: dict[str, Walk] = {}
    command_paths = declared("commands") if "commands" in manifest else [f"{folder}/commands"]
    for path in command_paths:
        if not path.endswith(".md"):
            commands[path] = COMMANDS
        else:
            files = commands[parent(path)].flat if parent(path) in commands else ()
            commands[parent(path)] = COMMANDS._replace(
                max_depth=0, flat=(*files, name_of(path)), flat_depth=0
            )
    plugin = Plugin(name, folder, f"{folder}/{MANIFEST}")
    return [Root(path, "plugin", walk, plugin) for path, walk in (*commands.items(), *walks.items())]
