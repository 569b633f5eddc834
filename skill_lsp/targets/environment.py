"""What surrounds an agent: the project, the home folder, variables and its own config files."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, joined, lineage, shown
from skill_lsp.targets.config_files import ConfigFiles, ConfigParser, parse_by_suffix
from skill_lsp.text.faults import Fault

T = TypeVar("T")


class FollowsMoves:
    """A result of `Environment.derived` that is too slow to compute again whenever a skill comes or goes."""

    def follow_moves(self, places: Collection[str]) -> bool:
        """Files have come or gone at or below these paths. False if it has to be computed again after all."""
        raise NotImplementedError


class Environment:
    """Without a home folder, nothing about the user is read, so that CI and a laptop agree."""

    def __init__(
        self,
        disk: Disk,
        config_files: ConfigFiles,
        project: str,
        home: str | None = None,
        variables: Mapping[str, str] | None = None,
        *,
        is_live: bool = False,
        asked_models: Callable[[], Mapping[str, str]] = dict,
    ) -> None:
        self.disk = disk
        self.config_files = config_files
        self.project = project
        self.home = home
        self.variables = variables or {}
        # Whether this machine's programs and variables decide what loads.
        self.is_live = is_live
        # The config files that have been asked for, and whose settings could not be applied.
        self.faults: dict[str, Fault] = {}
        # By agent, the model that the user asks about. A function, since our config is found after the roots.
        self.asked_models = asked_models
        self._derived: dict[object, Any] = {}

    @cached_property
    def live(self) -> "Environment":
        return Environment(
            self.disk,
            self.config_files,
            self.project,
            self.home,
            self.variables,
            is_live=True,
            asked_models=self.asked_models,
        )

    def derived(self, compute: Callable[["Environment"], T]) -> T:
        """The result of a function of the config files and folders, computed once."""
        if compute not in self._derived:
            with self.disk.reading_for_all():
                self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    def follow_moves(self, places: Collection[str]) -> None:
        """Files have come or gone at or below these paths, so what was derived may be out of date."""
        before, self._derived = self._derived, {}
        for compute, result in before.items():
            if isinstance(result, FollowsMoves) and result.follow_moves(places):
                self._derived[compute] = result
        if "live" in vars(self):
            self.live.follow_moves(places)

    def ancestors(self, markers: Sequence[str] = (".git",)) -> list[str]:
        """The project and its parents up to the nearest with one of the markers. With none, the project."""
        folders = []
        for folder in lineage(self.project):
            folders.append(folder)
            for marker in markers:
                if os.path.lexists(f"{folder}/{marker}"):
                    return folders
        return [self.project]

    def user_path(self, relative: str, relocations: Mapping[str, str]) -> str | None:
        """A path in the home folder, or where a variable moves it. `Locations` explains `relocations`."""
        if self.home is None:
            return None
        for folder, variable in relocations.items():
            if self.variables.get(variable) and (not folder or is_within(relative, folder)):
                moved = joined(self.project, self.variables[variable], may_be_remote=True)
                return joined(moved, relative[len(folder) :].lstrip("/"))
        return f"{self.home}/{relative}"

    def config(self, path: str | None, parse: ConfigParser = parse_by_suffix) -> dict[str, Any]:
        """A config file's contents, or nothing if it is missing or malformed."""
        if not path:
            return {}
        config = self.config_files.read(path, parse, is_users_own=self._is_users_own(path))
        if isinstance(config, Fault):
            self.config_files.faults_met += path not in self.faults
            self.faults[path] = config
            return {}
        return config

    @contextmanager
    def forgetting_faults(self) -> Iterator[None]:
        """For loading a skill as it is not really loaded: as another agent would, or after a fix."""
        faults, derived = dict(self.faults), dict(self._derived)
        try:
            yield
        finally:
            if forgotten := len(self.faults) - len(faults):
                self.config_files.faults_met -= forgotten
                # What was derived meanwhile has to meet the faults again if it is really needed.
                self.faults, self._derived = faults, derived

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


def merged(earlier: Any, later: Any) -> Any:
    """Maps are merged at every depth. Any other value replaces the earlier one."""
    if not (isinstance(earlier, dict) and isinstance(later, dict)):
        return later
    return earlier | {key: merged(earlier.get(key), value) for key, value in later.items()}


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
