"""OpenCode's settings, as far as they affect skills."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import reduce
from typing import Any

from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.document.json.reader import WITH_COMMENTS, JsonReader, json_in
from skill_lsp.document.source import Document
from skill_lsp.targets.config_files import BadConfig, json_object
from skill_lsp.targets.discovery.parents import all_parents, without_home
from skill_lsp.targets.environment import Environment, merged, setting, strings
from skill_lsp.text.lines import BOM

_COMMANDS = ("command", "commands")
_VARIABLE = r'("(?:[^"\\\n]|\\.)*+"?)|\{(?:env|file):[^{}]++\}'
CONFIG_NAMES = ("opencode.json", "opencode.jsonc")


def is_set(env: Environment, *variables: str) -> bool:
    return any(env.variables.get(name, "").lower() in ("1", "true", "yes", "on", "y") for name in variables)


class Settings:
    """`user_folder` is OpenCode's own in `~/.config`."""

    def __init__(self, env: Environment, user_folder: str | None) -> None:
        self._env = env
        projects = [] if is_set(env, "OPENCODE_DISABLE_PROJECT_CONFIG") else all_parents(env)
        self.project_folders = [f"{folder}/.opencode" for folder in without_home(projects, env)]
        later = [env.home and f"{env.home}/.opencode", self._path_in("OPENCODE_CONFIG_DIR")]
        further = [*self.project_folders, *filter(None, later)]
        # The folders that may hold skills and commands, in the order in which OpenCode reads them.
        self.folders = list(dict.fromkeys([user_folder, *further] if user_folder else further))
        paths = [
            *(f"{user_folder}/{name}" for name in ("config.json", *CONFIG_NAMES) if user_folder),
            self._path_in("OPENCODE_CONFIG"),
            *(f"{folder}/{name}" for folder in [*reversed(projects), *further] for name in CONFIG_NAMES),
        ]
        layers = [env.config(path, _parse) for path in paths]
        layers.append(self._json_in("OPENCODE_CONFIG_CONTENT"))
        layers.append({"permission": self._json_in("OPENCODE_PERMISSION")})
        self._values: dict[str, Any] = reduce(merged, map(_in_long_form, layers))

    def skill_paths(self) -> list[str]:
        return list(filter(None, map(self._env.path_from, strings(self._values, "skills", "paths"))))

    def commands(self) -> set[str]:
        """The names of the user's own commands."""
        tables = (self._values.get(key) for key in _COMMANDS)
        names = {name for table in tables if isinstance(table, dict) for name in table}
        listings = (self._env.disk.listing(f"{folder}/{key}") for folder in self.folders for key in _COMMANDS)
        return names | {name[:-3] for listing in listings for name in listing.files if name.endswith(".md")}

    def denial(self) -> Callable[[str], bool]:
        """A test of whether the permissions hide a skill from the model. The last matching rule decides."""
        tools = setting(self._values, "tools")
        switches = tools.items() if isinstance(tools, dict) else ()
        permissions = {tool: "allow" if is_on else "deny" for tool, is_on in switches}
        rules = [
            rule
            for tool, actions in merged(permissions, self._values["permission"]).items()
            if _matches("skill", tool)
            for rule in (actions.items() if isinstance(actions, dict) else [("*", actions)])
        ][::-1]
        return lambda name: (
            next((action for pattern, action in rules if _matches(name, pattern)), "") == "deny"
        )

    def _path_in(self, variable: str) -> str | None:
        return self._env.path_from(self._env.variables.get(variable, ""))

    def _json_in(self, variable: str) -> dict[str, Any]:
        text = self._env.variables.get(variable)
        try:
            return json_object(JsonReader(text), WITH_COMMENTS) if text else {}
        except BadConfig:
            return {}


def _parse(document: Document) -> dict[str, Any]:
    """A file may be empty, but not hold only white space or comments."""
    if not document.text.removeprefix(BOM):
        return {}
    reader = json_in(document)
    if reader.value is None:
        # Variables are replaced before the JSON is parsed, so one may stand outside quotes. Offsets are kept.
        text = re.sub(_VARIABLE, lambda found: found[1] or "null".ljust(len(found[0])), document.text)
        reader = JsonReader(text)
    return json_object(reader, WITH_COMMENTS - {Mistake.EMPTY})


def _in_long_form(config: dict[str, Any]) -> dict[str, Any]:
    if isinstance(config.get("skills"), list):
        config = config | {
            "skills": {"paths": [path for path in strings(config, "skills") if "://" not in path]}
        }
    if isinstance(config.get("permission"), str):
        config = config | {"permission": {"*": config["permission"]}}
    return config


def _matches(text: str, pattern: str) -> bool:
    """Only `*` and `?` are special."""
    return fnmatchcase(text, pattern.replace("[", "[[]"))
