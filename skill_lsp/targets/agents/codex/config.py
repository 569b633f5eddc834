"""Codex's `config.toml`: the user's, and over it those of a project that the user trusts."""

import os
from collections.abc import Callable
from functools import reduce
from typing import Any

from skill_lsp.document.source import Document
from skill_lsp.files.git import main_checkout
from skill_lsp.targets.config_files import parse_toml
from skill_lsp.targets.environment import Environment, merged, setting, strings, tables


def users_config(env: Environment, codex_home: str | None) -> dict[str, Any]:
    return env.config(codex_home and f"{codex_home}/config.toml", _parse)


def _parse(document: Document) -> dict[str, Any]:
    """Codex takes TOML 1.1, such as an inline table over several lines, which `tomllib` refuses."""
    import tomli

    return parse_toml(document, tomli.loads)


def read_config(env: Environment, codex_home: str | None) -> dict[str, Any]:
    """Without a home folder nothing says whether the project is trusted, and it is taken to be."""
    user = users_config(env, codex_home)
    folders = project_folders(env, codex_home)
    layers = [
        env.config(f"{folder}/.codex/config.toml", _parse)
        for folder in reversed(folders)
        if codex_home is None or _is_trusted(folder, folders[-1], user, env)
    ]
    config: dict[str, Any] = reduce(merged, layers, user)
    return config


def switched_off(env: Environment, codex_home: str | None) -> Callable[[str, str], bool]:
    """A test of a skill's name and real path. Of the user's rules, the last that applies decides."""
    rules: dict[tuple[str, str], tuple[int, bool]] = {}
    for order, rule in enumerate(tables(users_config(env, codex_home), "skills", "config")):
        paths = filter(None, (env.path_from(path, codex_home) for path in strings(rule, "path")))
        keys = [("name", name.strip()) for name in strings(rule, "name")]
        keys += [("path", env.disk.real(path)) for path in paths]
        if len(keys) == 1:
            rules[keys[0]] = order, rule.get("enabled") is False
    return lambda name, real: max(rules.get(key, (-1, False)) for key in (("name", name), ("path", real)))[1]


def project_folders(env: Environment, codex_home: str | None) -> list[str]:
    """The folder that Codex starts in, and its parents up to the nearest with a root marker."""
    user = users_config(env, codex_home)
    if "project_root_markers" not in user:
        return env.ancestors()
    return env.ancestors(strings(user, "project_root_markers"))


def _is_trusted(folder: str, top: str, user: dict[str, Any], env: Environment) -> bool:
    """The folder's own entry decides, else that of the project's root, else that of the main checkout."""
    projects = setting(user, "projects")
    if not isinstance(projects, dict):
        return False
    levels = {_as_key(path): setting(entry, "trust_level") for path, entry in projects.items()}
    repository = env.ancestors()[-1]
    places = (folder, top, main_checkout(repository) or repository)
    keys = (_as_key(path) for place in places for path in (env.disk.real(place), place))
    return next(filter(None, map(levels.get, keys)), None) == "trusted"


def _as_key(path: str) -> str:
    return os.path.normcase(path).removeprefix("\\\\?\\")
