"""The skills of the packages that Pi's settings name, as far as those are installed."""

import re
from collections.abc import Iterator

from skill_lsp.files.globs import glob_matcher
from skill_lsp.files.paths import joined, name_of, parent
from skill_lsp.targets.agents.pi.sources import OVERRIDES, Filter, Source, is_pattern, read_json, root_at
from skill_lsp.targets.environment import Environment, setting, strings

_NPM = r"npm:\s*(@?[^@]+)"
# The host and the path, without a protocol, a user or a ref.
_GIT = r"(?=git:|https?://|ssh://)(?:git:(?!//))?(?:\w+://)?(?:\w+@)?([^/:]+)(?::\d+/|[/:])([^@#]+)"
_RESOURCE_KINDS = ("extensions", "skills", "prompts", "themes")


def package_sources(env: Environment, settings_files: list[str]) -> Iterator[Source]:
    """A package that the project's settings name is not taken from the user's too."""
    seen = set()
    for file in settings_files:
        packages = read_json(env, file).get("packages")
        if not isinstance(packages, list):
            continue
        for package in packages:
            source = package if isinstance(package, str) else setting(package, "source")
            if not isinstance(source, str) or setting(package, "autoload") is False:
                continue
            managed = _managed_folder(source)
            folder = env.path_from(managed or source, parent(file))
            if folder and (managed or folder) not in seen:
                seen.add(managed or folder)
                yield from _in_package(folder, package, file, env)


def _managed_folder(source: str) -> str | None:
    """Where Pi installs the package, relative to the settings. None for a local one."""
    if npm := re.match(_NPM, source):
        return f"npm/node_modules/{npm[1]}"
    git = re.match(_GIT, source)
    return git and f"git/{git[1]}/{git[2].removesuffix('.git')}"


def _in_package(folder: str, package: object, file: str, env: Environment) -> Iterator[Source]:
    manifest_file = f"{folder}/package.json"
    manifest = setting(read_json(env, manifest_file), "pi")
    declared = [kind for kind in _RESOURCE_KINDS if isinstance(setting(manifest, kind), list)]
    # A manifest that lists only other resources leaves out `skills/`, unless the settings filter the package.
    is_declared = "skills" in declared or (declared and isinstance(package, str))
    entries = strings(manifest, "skills") if is_declared else ["skills"]
    chosen = ("!**",) if setting(package, "skills") == [] else tuple(strings(package, "skills"))
    overrides = tuple(entry for entry in entries if entry.startswith(OVERRIDES))
    filters = (Filter(overrides, folder, manifest_file), Filter(chosen, folder, file))
    for entry in entries:
        if entry not in overrides:
            paths = _expanded(entry, folder, env) if is_pattern(entry) else [joined(folder, entry)]
            yield from (Source(root_at(path, env), filters) for path in paths)


def _expanded(glob: str, folder: str, env: Environment) -> list[str]:
    """The visible files and folders that the glob matches, in order."""
    paths = {folder}
    for step in glob.split("/"):
        if step == "**":
            level = paths
            while level := {inner for path in level for inner in _folders_in(path, env)} - paths:
                paths |= level
        elif is_pattern(step):
            matches = glob_matcher([step])
            inside = (f"{path}/{name}" for path in paths for name in env.disk.names(path) if name[0] != ".")
            paths = {path for path in inside if matches(name_of(path))}
        else:
            paths = {joined(path, step) for path in paths}
    return sorted(filter(env.disk.exists, paths))


def _folders_in(path: str, env: Environment) -> list[str]:
    listing = env.disk.listing(path)
    return [f"{path}/{name}" for name in listing.folders if name[0] != "." and name not in listing.links]
