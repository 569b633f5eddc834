"""Where Pi looks for skills, with the patterns in its settings that switch some of them off."""

from collections.abc import Iterator
from typing import Any

from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.document.json.reader import json_in
from skill_lsp.document.source import Document
from skill_lsp.files.paths import name_of, parent
from skill_lsp.targets.config_files import json_object
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Root, Scope, Walk
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.text.records import NamedTuple

USER_FOLDER = ".pi/agent"
SETTINGS_FILE = "settings.json"
OWN_WALK = Walk(
    min_depth=0,
    max_depth=ANY_DEPTH,
    skipped_folders=("node_modules",),
    inside_skills=False,
    flat=(".md",),
    flat_needs=("description",),
)
AGENTS_WALK = OWN_WALK._replace(flat_min_depth=1, flat_depth=ANY_DEPTH)
# A pattern that starts with one of these overrides the others.
OVERRIDES = ("!", "+", "-")


class Filter(NamedTuple):
    patterns: tuple[str, ...]
    # The folder that they are relative to, and the file that they are in.
    base: str
    file: str


class Source(NamedTuple):
    root: Root
    filters: tuple[Filter, ...]

    def switched_off_in(self, path: str, env: Environment) -> str | None:
        """The file whose patterns switch off the skill at `path`."""
        if not any(one.patterns for one in self.filters):
            return None
        from skill_lsp.targets.agents.pi.patterns import allows

        refusing = (one for one in self.filters if not allows(one.patterns, one.base, path, env.home))
        return next((one.file for one in refusing), None)


def sources_in(env: Environment, scope: Scope, folder: str, parents: list[str]) -> Iterator[Source]:
    """Highest rank first. `folder` is Pi's own, and `parents` are those that may have `.agents/skills`."""
    file, shared = f"{folder}/{SETTINGS_FILE}", [f"{above}/.agents" for above in parents]
    settings = read_json(env, file)
    entries = strings(settings, "skills", "customDirectories") or strings(settings, "skills")
    patterns = tuple(filter(is_pattern, entries))
    for entry in entries:
        if not is_pattern(entry) and (path := env.path_from(entry.strip(), folder)):
            yield Source(root_at(path, env), (Filter(patterns, folder, file),))
    overrides = tuple(pattern for pattern in patterns if pattern.startswith(OVERRIDES))
    for base in folder, *shared:
        root = Root(f"{base}/skills", scope, OWN_WALK if base == folder else AGENTS_WALK)
        yield Source(root, (Filter(overrides, base, file),))


def is_pattern(entry: str) -> bool:
    return entry.startswith(OVERRIDES) or "*" in entry or "?" in entry


def root_at(path: str, env: Environment) -> Root:
    """For a folder or a Markdown file that a setting names. Such a folder may hold more than skills."""
    walk = OWN_WALK._replace(exclusive=False)
    if path.endswith(".md") and env.disk.is_file(path):
        return Root(parent(path), "configured", walk, only=name_of(path))
    return Root(path, "configured", walk)


def read_json(env: Environment, path: str) -> dict[str, Any]:
    return env.config(path, _parse)


def _parse(document: Document) -> dict[str, Any]:
    return json_object(json_in(document), frozenset({Mistake.BYTE_ORDER_MARK, Mistake.EMPTY}))
