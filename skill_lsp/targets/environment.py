"""What surrounds an agent: the project, the home folder, variables and its own config files."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from skill_lsp.document.json_text import without_extras
from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_network_path, is_within, joined, lineage, shown
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind
from skill_lsp.text.lines import BOM

# Reads a config file as one agent does. Raises ValueError.
ConfigParser = Callable[[Document], dict[str, Any]]


class BadConfig(ValueError):
    """Why an agent takes nothing from a config file."""

    def __init__(self, cause: str, remedy: str, span: Span = FILE_START) -> None:
        super().__init__(cause)
        self.fault = FaultKind.MALFORMED_AGENT_CONFIG.at(span, cause, remedy)


def parse_by_suffix(document: Document) -> dict[str, Any]:
    return parse_config(document.text, document.path.rpartition(".")[2])


class Configs:
    """Agents' config files and manifests, each parsed once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._results: dict[tuple[str, ConfigParser], dict[str, Any] | Fault] = {}
        # All that have been asked for, whether they exist or not.
        self.paths: set[str] = set()

    def read(self, path: str, parse: ConfigParser, *, is_users_own: bool) -> dict[str, Any] | Fault:
        if (path, parse) not in self._results:
            self.paths.add(path)
            self._results[path, parse] = self._read(path, parse, is_users_own) if os.path.exists(path) else {}
        return self._results[path, parse]

    def _read(self, path: str, parse: ConfigParser, is_users_own: bool) -> dict[str, Any] | Fault:
        document = self._disk.read(path)
        if document.unreadable:
            return document.unreadable
        try:
            config = parse(document)
            return config if is_users_own or os.name != "nt" else _without_network_paths(config)
        except BadConfig as error:
            return error.fault
        except (ValueError, RecursionError) as error:
            offset = error.pos if isinstance(error, json.JSONDecodeError) and not document.undecodable else 0
            return BadConfig(f"This file cannot be parsed ({error})", "Fix it.", Span(offset, offset)).fault


def _without_network_paths(value: Any) -> Any:
    """Opening someone else's project must not make Windows log in to a machine that it names."""
    if isinstance(value, dict):
        return {key: _without_network_paths(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_network_paths(item) for item in value]
    return "" if isinstance(value, str) and is_network_path(value) else value


def parse_config(text: str, language: str) -> dict[str, Any]:
    """TOML, YAML, or else JSON with comments. Raises ValueError."""
    had_mark, text = text.startswith(BOM), text.removeprefix(BOM)
    if language == "toml":
        import tomllib

        value: object = tomllib.loads(text)
    elif language in ("yaml", "yml"):
        from skill_lsp.document.yaml.scalars import CORE, plain_value
        from skill_lsp.document.yaml.tree import ParseError, parse

        tree = parse(text)
        if isinstance(tree, ParseError):
            raise ValueError(f"invalid YAML on line {text.count(chr(10), 0, tree.offset) + 1}")
        value = plain_value(tree, CORE) or {}
    else:
        # A space keeps the offset of an error.
        bare = without_extras(f" {text}" if had_mark else text)
        value = json.loads(bare) if bare.strip() else {}
    if not isinstance(value, dict):
        raise ValueError("it holds no keys and values")
    return value


class Environment:
    """Without a home folder, nothing about the user is read, so that CI and a laptop agree."""

    def __init__(
        self,
        disk: Disk,
        configs: Configs,
        project: str,
        home: str | None = None,
        variables: Mapping[str, str] | None = None,
        *,
        is_live: bool = False,
    ) -> None:
        self.disk = disk
        self._configs = configs
        self.project = project
        self.home = home
        self.variables = variables or {}
        # Whether this machine's programs and variables decide what loads.
        self.is_live = is_live
        # The config files that have been asked for, and that count for nothing.
        self.faults: dict[str, Fault] = {}

    def ancestors(self) -> list[str]:
        """The project and its parents up to the repository's root, if it is in a repository."""
        folders = []
        for folder in lineage(self.project):
            folders.append(folder)
            if os.path.lexists(f"{folder}/.git"):
                return folders
        return [self.project]

    def config(self, path: str | None, parse: ConfigParser = parse_by_suffix) -> dict[str, Any]:
        """A config file's contents, or nothing if it is missing or malformed."""
        if not path:
            return {}
        config = self._configs.read(path, parse, is_users_own=self._is_users_own(path))
        if isinstance(config, Fault):
            self.faults[path] = config
            return {}
        return config

    def _is_users_own(self, path: str) -> bool:
        """In a dot-folder at home, where agents keep the user's settings."""
        is_projects = self.project != self.home and is_within(path, self.project)
        # A repository of dotfiles stands in for a home folder too, but without the user's variables.
        return bool(self.variables) and path.startswith(f"{self.home}/.") and not is_projects

    def short_path(self, path: str) -> str:
        """From the project or from `~`, if it is in either."""
        if is_within(path, self.project):
            return shown(path, self.project)
        return f"~/{shown(path, self.home)}" if self.home is not None and is_within(path, self.home) else path

    def path_from(self, setting: str, base: str | None = None) -> str | None:
        """A path as a config file gives it: absolute, under `~`, or relative to `base` or the project."""
        if setting == "~" or setting.startswith("~/"):
            return None if self.home is None else joined(self.home, setting[2:])
        if not setting.strip() or "\0" in setting:
            return None
        return joined(base or self.project, setting, may_be_remote=True)


def setting(config: object, *keys: str) -> Any:
    """The value at a path of keys, or None."""
    for key in keys:
        config = config.get(key) if isinstance(config, dict) else None
    return config


def strings(config: object, *keys: str) -> list[str]:
    """The text items of a setting that is a list or one string. Anything else is left out."""
    value = setting(config, *keys)
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def tables(config: object, *keys: str) -> list[dict[str, Any]]:
    """The maps in a setting that is a list."""
    value = setting(config, *keys)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
