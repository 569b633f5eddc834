"""Which `SKILL.md` files of a repository `skills add` opens, and in which order."""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial
from itertools import chain
from typing import Any

from skill_lsp.document.json.reader import STRICT, json_in
from skill_lsp.document.source import Document
from skill_lsp.files.paths import all_within, is_within, name_of, parent, shown
from skill_lsp.targets.config_files import json_object
from skill_lsp.targets.discovery.repository import LIBRARY, top_of
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.environment import Environment, FollowsMoves, setting

SETTINGS_FILE = "skills.sh.json"
LOCK_FILE = "skills-lock.json"
LIBRARY_DEPTH, FULL_DEPTH = 3, 5
SKIPPED_FOLDERS = ("node_modules", ".git", "dist", "build", "__pycache__")
_AGENT_ROOTS = tuple(
    f"{folder}/skills"
    for folder in (
        ".adal .agents .aider-desk .augment .autohand .bob .claude .cline .codeartsdoer .codebuddy "
        ".codemaker .codestudio .codex .commandcode .continue .cortex .crush .devin .factory .forge .github "
        ".goose .grok .hermes .iflow .inferencesh .jazz .junie .kilo .kilocode .kimchi .kiro .kode .lingma "
        ".mcpjam .minimax .moxby .mux .neovate .ona .opencode .openhands .pi .pochi .posit/assistant .qoder "
        ".qwen .reasonix .roo .rovodev .tabnine/agent .terramind .tinycloud .trae .vibe .windsurf .zcode "
        ".zencoder agent data"
    ).split()
)
_LIBRARIES = (LIBRARY, "skills/.curated", "skills/.experimental", "skills/.system", *_AGENT_ROOTS)


class RepositorySearch(FollowsMoves):
    """It depends on folders and manifests alone. What the skills say decides which of its lists counts."""

    def __init__(self, env: Environment) -> None:
        self._env, self._disk, self.top = env, env.disk, env.project
        self.is_repository = top_of(env) is not None
        has_top_skill = self.is_repository and SKILL_FILE in self._disk.listing(self.top).files
        self.top_skill = f"{self.top}/{SKILL_FILE}" if has_top_skill else None
        # By folder and depth, those in the places where it always looks.
        self._found = {place: list(self._walk(*place)) for place in self._usual_places()}
        # The real paths of those that are behind a link.
        self._linked: dict[str, str] = {}
        self._note_links(chain.from_iterable(self._found.values()))
        self._rank_found()

    def follow_moves(self, places: Collection[str]) -> bool:
        searched = [folder for folder, _ in self._found]
        if list(self._found) != self._usual_places() or not searched or all_within(searched, places):
            return False
        for (folder, depth), paths in self._found.items():
            for name in {_first_name(place, folder) for place in all_within(places, [folder])}:
                key = partial(_first_name, folder=folder)
                again = list(self._walk(folder, depth, only=name))
                paths[bisect_left(paths, name, key=key) : bisect_right(paths, name, key=key)] = again
                self._note_links(again)
        self._rank_found()
        for name in ("everywhere", "ranks_everywhere", "usual_folder_names"):
            vars(self).pop(name, None)
        return True

    def _note_links(self, paths: Iterable[str]) -> None:
        for path in paths:
            if (real := self._disk.real(path)) != path or path in self._linked:
                self._linked[path] = real

    def _rank_found(self) -> None:
        self.usual = list(dict.fromkeys(chain.from_iterable(self._found.values())))
        self.opened = [self.top_skill, *self.usual] if self.top_skill else self.usual
        self._note_links(self.opened[:1])
        self.ranks = _ranked(list(map(self._linked.get, self.opened, self.opened)))

    @cached_property
    def everywhere(self) -> list[str]:
        """Those of the search that it falls back on if the usual places have nothing to offer."""
        return list(self._walk(self.top, FULL_DEPTH, is_full=True))

    @cached_property
    def ranks_everywhere(self) -> dict[str, int]:
        return _ranked(list(map(self._disk.real, self.everywhere)))

    @cached_property
    def usual_folder_names(self) -> frozenset[str]:
        return frozenset(name_of(parent(path)) for path in self.usual)

    def rank_of(self, real: str) -> tuple[bool, int]:
        """Of two skills with one name, the lower wins."""
        if real in self.ranks or not self.is_repository:
            return False, self.ranks.get(real, 0)
        return True, self.ranks_everywhere.get(real, 0)

    def is_installed_copy(self, path: str, name: str) -> bool:
        """Whether the lock file says that the skill was installed here from somewhere else."""
        if not self._locked or not self.is_in_agent_root(path):
            return False
        return not self._locked.isdisjoint(map(_lock_key, (name, name_of(parent(path)))))

    def is_in_agent_root(self, path: str) -> bool:
        return path.startswith(self.top + "/") and any(
            path.startswith(f"{root}/", len(self.top) + 1) for root in _AGENT_ROOTS
        )

    @cached_property
    def _locked(self) -> frozenset[str]:
        lock = self._read(LOCK_FILE)
        skills = lock.get("skills")
        is_valid = isinstance(skills, dict) and lock.get("version") in (1, 2)
        return frozenset(map(_lock_key, lock["skills"])) if is_valid else frozenset()

    def _usual_places(self) -> list[tuple[str, int]]:
        """Each folder, with how deep it is searched."""
        if top_of(self._env) is None:
            return []
        listing = self._disk.listing(self.top)
        libraries = [f"{self.top}/{one}" for one in _LIBRARIES if listing.has(one.partition("/")[0])]
        deep = ((library, LIBRARY_DEPTH) for library in (*libraries, *self._configured_libraries()))
        return list(
            dict.fromkeys([(self.top, 1), *deep, *((folder, 1) for folder in self._plugin_folders())])
        )

    def _walk(
        self, folder: str, depth: int, *, is_full: bool = False, only: str | None = None
    ) -> Iterator[str]:
        """Only the full search goes on inside a skill. Neither enters a link to a folder."""
        listing = self._disk.listing(folder)
        for name in listing.folders if only is None else {only}.intersection(listing.folders):
            is_skipped = name in SKIPPED_FOLDERS
            if name in listing.links or (is_skipped and is_full):
                continue
            inner = f"{folder}/{name}"
            is_skill = SKILL_FILE in self._disk.listing(inner).files
            if is_skill:
                yield f"{inner}/{SKILL_FILE}"
            if depth > 1 and not is_skipped and (is_full or not is_skill):
                yield from self._walk(inner, depth - 1, is_full=is_full)

    def _configured_libraries(self) -> list[str]:
        paths = self._env.config(f"{self.top}/{SETTINGS_FILE}", _parse_json).get("paths")
        if not isinstance(paths, list):
            return []
        folders = (self._joined(path) for path in paths if _is_relative(path) and "\\" not in path)
        return [folder for folder in folders if folder.startswith(self.top + "/")]

    def _plugin_folders(self) -> Iterator[str]:
        """A value of an unexpected type makes it give up on the rest of that manifest."""
        marketplace = self._read(".claude-plugin/marketplace.json")
        metadata, plugins = marketplace.get("metadata"), marketplace.get("plugins")
        root = metadata.get("pluginRoot", "./") if isinstance(metadata, dict) else "./"
        if _is_relative(root) and isinstance(plugins, list):
            for plugin in plugins:
                if plugin is None:
                    break
                source = plugin.get("source", "./") if isinstance(plugin, dict) else "./"
                if _is_relative(source) and is_within(base := self._joined(root, source), self.top):
                    skills = setting(plugin, "skills")
                    yield from self._folders_of_plugin(base, skills)
                    if _first_bad_item(skills) is not None:
                        break
        path = f"{self.top}/.claude-plugin/plugin.json"
        manifest = self._env.config_files.read(path, _parse_json, is_users_own=False)
        if isinstance(manifest, dict) and self._disk.exists(path):
            yield from self._folders_of_plugin(self.top, manifest.get("skills"))

    def _folders_of_plugin(self, base: str, skills: object) -> Iterator[str]:
        """Each listed path is taken for one skill, and the folder above it is searched."""
        bad_item = _first_bad_item(skills)
        if isinstance(skills, list):
            listed = filter(_is_relative, skills[:bad_item])
            folders = (parent(self._joined("." + base[len(self.top) :], path)) for path in listed)
            yield from (folder for folder in folders if is_within(folder, self.top))
        if bad_item is None:
            yield f"{base}/{LIBRARY}"

    def _joined(self, *paths: str) -> str:
        return posixpath.normpath("/".join([self.top, *paths]))

    def _read(self, relative: str) -> dict[str, Any]:
        """It passes over a malformed file without a word, and the file's own agent reports that."""
        config = self._env.config_files.read(f"{self.top}/{relative}", _parse_json, is_users_own=False)
        return config if isinstance(config, dict) else {}


def _ranked(reals: list[str]) -> dict[str, int]:
    """The first position of each."""
    return dict(zip(reversed(reals), reversed(range(len(reals))), strict=True))


def _first_name(path: str, folder: str) -> str:
    return shown(path, folder).partition("/")[0]


def is_within_full_search(relative: str) -> bool:
    folders = relative.split("/")[:-1]
    return len(folders) <= FULL_DEPTH and not any(folder in SKIPPED_FOLDERS for folder in folders)


def _parse_json(document: Document) -> dict[str, Any]:
    return json_object(json_in(document), STRICT)


def _is_relative(path: object) -> bool:
    return isinstance(path, str) and path.startswith("./")


def _first_bad_item(skills: object) -> int | None:
    items = skills if isinstance(skills, list) else []
    return next((index for index, item in enumerate(items) if not isinstance(item, str)), None)


def _lock_key(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.lower())
