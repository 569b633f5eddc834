"""Skills, commands and plugins that lie where shipped ones do, and that nobody who installs will get."""

import json
import re
from collections.abc import Iterable, Iterator

from skill_lsp.files.disk import Disk
from skill_lsp.files.link_text import link_as_text
from skill_lsp.files.paths import is_within, lineage, name_of, parent, shown
from skill_lsp.resolver.discover import Discovery
from skill_lsp.resolver.publications import Publications, PublishedPlugin
from skill_lsp.resolver.samples import holds_samples
from skill_lsp.targets.discovery.not_found import is_too_deep
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.plugins.manifest import Manifest
from skill_lsp.targets.plugins.marketplace import Marketplace
from skill_lsp.targets.plugins.paths import as_meant
from skill_lsp.targets.plugins.plugin import LOADS_NOTHING
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.wording import code, series

_MAX_NAMED = 3
# Names that say that a folder or a file is not for users.
_NOT_FOR_USERS = r"(?i)[._]|(?:examples?|drafts?|archived?|deprecated|in-progress|wip|personal|readme)\b"
_NEARLY_SKILLS = r"(?!skills$)(?i:skills?)"
_MANIFEST_FOLDERS = (".claude-plugin", ".codex-plugin")


class Unshipped:
    def __init__(self, publications: Publications, discovery: Discovery, disk: Disk) -> None:
        self._publications = publications
        self._discovery = discovery
        self._disk = disk
        self._shipped: dict[tuple[Target, str], set[str]] = {}
        # Several entries can share a folder, and one finding is enough for it.
        self._seen: set[tuple[Target, str]] = set()

    def in_plugin(self, published: PublishedPlugin) -> Iterator[Problem]:
        target, plugin = published
        manifest = plugin.manifest or (plugin.entry and plugin.entry.manifest)
        # A path that leads nowhere is the likely cause, and has its own finding.
        if not manifest or plugin.refusal or any(_is_bad_path(problem) for problem in plugin.problems):
            return
        for folder in (f"{plugin.folder}/{name}" for name in _MANIFEST_FOLDERS):
            # A skill in there has a finding of its own, as misplaced.
            inner = self._commands_in(f"{folder}/commands")
            if parent(manifest.path) == folder and (left := self._left_out(target, folder, inner)):
                cause = f"{_subject(left, plugin.folder)} inside {code(name_of(folder))}"
                remedy = "Only the manifests belong there: move the rest up, beside that folder."
                yield _fault_at(manifest["name"], cause, remedy).costing("loses", _never_loads(left))
        for path, link in self._links_as_text(plugin.folder):
            cause = (
                f"{code(shown(path, plugin.folder))} is a symbolic link that was checked out as a text file"
            )
            fault = manifest["name"].fault(FaultKind.LINK_AS_TEXT, cause, link.remedy)
            yield fault.costing("loses", LOADS_NOTHING)
        for kind, folder, files in self._places(published):
            if left := self._left_out(target, folder, files):
                setting = plugin.replacements.get(kind) or _declaring(manifest, kind)
                cause = f"{_subject(left, plugin.folder)} in none of the paths that are shipped"
                remedy = "Skills belong in `skills/`."
                if "skills" in manifest.kind.schema.properties or plugin.entry:
                    remedy = f"Add {'it' if len(left) == 1 else 'them'} to `{kind}s`."
                fault = _fault_at(setting, cause, remedy)._replace(fix=_adding(setting, left, plugin.folder))
                is_main_skill = plugin.folder in left and self._is_skill_in_library(plugin.folder)
                yield fault.costing("loses" if is_main_skill else "alters", _never_loads(left))

    def in_marketplace(self, target: Target, marketplace: Marketplace) -> Iterator[Problem]:
        """The plugins that are beside listed ones, and have no entry."""
        if marketplace.rejection or any(
            entry.rejection and not entry.folder for entry in marketplace.entries
        ):
            return
        listed = {self._disk.real(entry.folder) for entry in marketplace.entries if entry.folder}
        holders = {parent(entry.folder) for entry in marketplace.entries if entry.folder}
        for holder in sorted(holder for holder in holders if is_within(holder, marketplace.folder)):
            left = [
                folder
                for folder in self._folders_in(holder)
                if self._disk.real(folder) not in listed and name_of(folder) not in marketplace.by_name
                if self._is_plugin(target, folder)
            ]
            if left:
                cause = f"{_subject(left, marketplace.folder)} in no entry"
                outcome = f"not offer {'that plugin' if len(left) == 1 else 'those plugins'}"
                yield _fault_at(marketplace.manifest["plugins"], cause, "Add one for each plugin.").costing(
                    "alters", outcome
                )

    def _links_as_text(self, top: str) -> Iterator[tuple[str, Fault]]:
        """In place of a plugin's `skills` folder, or of a skill's folder in it."""
        names = [name for name in self._disk.listing(f"{top}/skills").files if "." not in name]
        paths = [f"{top}/skills/{name}" for name in names]
        if "skills" in self._disk.listing(top).files:
            paths.append(f"{top}/skills")
        for path in paths:
            if fault := link_as_text(self._disk.read(path), self._disk):
                yield path, fault

    def _is_plugin(self, target: Target, folder: str) -> bool:
        has_manifest = any(self._disk.is_file(f"{folder}/{name}") for name in target.locations.manifests)
        is_like_one = has_manifest or self._is_skill_in_library(folder)
        return is_like_one and not self._is_shipped(target, f"{folder}/{SKILL_FILE}")

    def _is_skill_in_library(self, folder: str) -> bool:
        return name_of(parent(folder)) == "skills" and self._has_skill(folder)

    def _places(self, published: PublishedPlugin) -> Iterator[tuple[str, str, Iterable[str]]]:
        """The usual folders, and those that hold something which is shipped by name.

        Each comes with its kind and its files. A final `/` marks a further search of a folder, which
        `_left_out` would otherwise skip as seen.
        """
        plugin = published.plugin
        top, roots = plugin.folder, plugin.roots
        named_skills = [root.path for root in roots if root.path != top and self._has_skill(root.path)]
        for folder in dict.fromkeys([f"{top}/skills", *map(parent, named_skills)]):
            yield "skill", folder, self._skills_in(folder)
        if any(is_within(parent(path), f"{top}/skills") for path, *_ in roots):
            groups = [path for path in self._folders_in(f"{top}/skills") if not self._has_skill(path)]
            others = [group for group in groups if group not in map(parent, named_skills)]
            yield "skill", f"{top}/skills/", [file for group in others for file in self._skills_in(group)]
        if "command" in plugin.replacements:
            yield "command", f"{top}/commands", self._commands_in(f"{top}/commands")
        found = (self._discovery.paths_in(root) for root in roots if root.walk.kind == "skill")
        own = [f"{top}/{SKILL_FILE}"] if self._has_skill(top) else []
        if not any(found):
            strays = [file for folder in self._near_misses(published) for file in self._skills_in(folder)]
            yield "skill", f"{top}/", [*own, *self._skills_in(top), *strays]
        # Beside `skills/`, one at the top of a repository is usually an index for other installers.
        elif self._is_skill_in_library(top) or not plugin.kind_at(f"{top}/skills"):
            yield "skill", f"{top}/", own

    def _near_misses(self, published: PublishedPlugin) -> list[str]:
        """Where the skills of a plugin that ships none may have been put."""
        target, plugin = published
        names = [
            name for name in self._disk.listing(plugin.folder).folders if re.fullmatch(_NEARLY_SKILLS, name)
        ]
        # Beside other parts, these may be for work on the plugin itself.
        if not plugin.has_other_parts:
            names += [
                "src/skills",
                *(root for root in target.locations.project_roots if root.endswith("/skills")),
            ]
        return [f"{plugin.folder}/{name}" for name in names]

    def _left_out(self, target: Target, folder: str, files: Iterable[str]) -> list[str]:
        """Each is a skill's folder or a command's file."""
        if (target, folder) in self._seen:
            return []
        self._seen.add((target, folder))
        return [path.removesuffix(f"/{SKILL_FILE}") for path in files if not self._is_shipped(target, path)]

    def _is_shipped(self, target: Target, path: str) -> bool:
        real = self._disk.real(path)
        return any(real in self._shipped_from(target, folder) for folder in lineage(parent(path)))

    def _shipped_from(self, target: Target, folder: str) -> set[str]:
        if (target, folder) not in self._shipped:
            plugins = [plugin for other, plugin in self._publications.plugins_at(folder) if other is target]
            self._shipped[target, folder] = {
                candidate.real
                for plugin in plugins
                for root in plugin.roots
                for candidate in self._discovery.files(root).candidates
                if not is_too_deep(candidate)
            }
        return self._shipped[target, folder]

    def _has_skill(self, folder: str) -> bool:
        return SKILL_FILE in self._disk.listing(folder).files

    def _folders_in(self, folder: str) -> list[str]:
        paths = (
            f"{folder}/{name}"
            for name in self._disk.listing(folder).folders
            if not re.match(_NOT_FOR_USERS, name)
        )
        return [path for path in paths if not holds_samples(path, self._disk)]

    def _skills_in(self, folder: str) -> Iterator[str]:
        """Lazy, as a folder that many entries share is searched only for the first."""
        yield from (f"{path}/{SKILL_FILE}" for path in self._folders_in(folder) if self._has_skill(path))

    def _commands_in(self, folder: str) -> list[str]:
        names = self._disk.listing(folder).files
        return [
            f"{folder}/{name}"
            for name in names
            if name.endswith(".md") and not re.match(_NOT_FOR_USERS, name)
        ]


def _is_bad_path(problem: Problem) -> bool:
    is_about_path = problem.fault.kind in (FaultKind.BROKEN_PLUGIN_PATH, FaultKind.DROPPED_LINK)
    is_about_list = (
        problem.fault.field in ("skills", "commands")
        or problem.fault.kind is FaultKind.MALFORMED_AGENT_CONFIG
    )
    return problem.effect != "harmless" and (is_about_path or is_about_list)


def _declaring(manifest: Manifest, kind: str) -> Manifest:
    return manifest[f"{kind}s" if f"{kind}s" in manifest else "name"]


def _fault_at(part: Manifest, cause: str, remedy: str) -> Fault:
    return part.fault(FaultKind.UNSHIPPED_SKILL, cause, remedy)


def _subject(paths: list[str], top: str) -> str:
    """The start of a sentence, such as "`a` and `b` are"."""
    names = [code(SKILL_FILE if path == top else shown(path, top)) for path in paths[:_MAX_NAMED]]
    more = [f"{len(paths) - _MAX_NAMED} more"] if len(paths) > _MAX_NAMED else []
    return f"{series([*names, *more])} {'is' if len(paths) == 1 else 'are'}"


def _never_loads(left: list[str]) -> str:
    return f"never load {'it' if len(left) == 1 else 'them'}"


def _adding(setting: Manifest, paths: list[str], top: str) -> Fix | None:
    """At the end of the list, in its own layout."""
    if not isinstance(setting.value, list) or not setting.value:
        return None
    last, text = setting.items()[-1].span, setting.document.text
    space = text[len(text[: last.start].rstrip()) : last.start] or " "
    added = "".join(f",{space}{json.dumps(as_meant(shown(path, top)), ensure_ascii=False)}" for path in paths)
    return Fix(f"Add to `{setting.key}`", (Edit(Span(last.end, last.end), added),))
