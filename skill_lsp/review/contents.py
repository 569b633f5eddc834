"""Every file under a folder, by the skill or plugin that it comes with.

Nothing in the folder has a say in what is left out: not an ignore file, a config or a folder's name.
"""

import re
from collections.abc import Collection
from typing import Literal

from skill_lsp.document.json.reader import json_in
from skill_lsp.files.git import is_repository
from skill_lsp.files.paths import is_within, joined, name_of, parent
from skill_lsp.resolver.load import is_meant_as_skill
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.calling.declared_hooks import SETTINGS_WITH_PATHS, USUAL_FILES, USUAL_FOLDERS
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, Candidate, Root, Walk
from skill_lsp.targets.environment import strings
from skill_lsp.targets.registry import STANDARD
from skill_lsp.text.records import NamedTuple

# folder: what is in neither a skill nor a plugin.
ComponentKind = Literal["skill", "plugin", "folder"]

# The rest of a `.git` folder, such as its hooks, is read. Its config may hold the user's own token.
_GIT_RECORDS = frozenset("objects refs logs modules worktrees lfs index packed-refs config".split())


class Unread(NamedTuple):
    path: str
    reason: str


class Component:
    """A skill, a plugin without its skills, or the files that are in neither."""

    def __init__(self, kind: ComponentKind, folder: str, skill: SkillFile | None = None) -> None:
        self.kind = kind
        self.folder = folder
        self.skill = skill
        self.path = skill.path if skill else folder
        # Besides the skill's own.
        self.files: list[str] = []
        self.files_of_hooks: list[str] = []
        self.links_out: list[str] = []
        self.unread: list[Unread] = []
        # So that links cannot lead it through one folder twice.
        self.followed: set[str] = set()


class TreeContents:
    def __init__(self, workspace: Workspace, left_out: Collection[str] = ()) -> None:
        self._left_out = left_out
        self._workspace = workspace
        self._disk = workspace.disk

    def components_in(self, top: str) -> list[Component]:
        """The first has the files that are in no skill or plugin."""
        components = self._walk(top, top)
        for component in components:
            if component.kind == "plugin" or (component is components[0] and not self._is_plugin(top)):
                component.files_of_hooks = self._files_of_hooks(component.folder, component.files)
        return components

    def _walk(self, top: str, bounds: str) -> list[Component]:
        """Links are followed within `bounds`."""
        components = [Component("folder", top)]
        pending = [(top, components[0], self._disk.real(bounds))]
        while pending:
            folder, owner, limit = pending.pop()
            owner = self._take_files(folder, owner, limit, components)
            listing = self._disk.listing(folder)
            for name in reversed(listing.folders):
                path = f"{folder}/{name}"
                if self._is_git_record(folder, name) or path in self._left_out:
                    continue
                if name == ".git" and is_repository(folder):
                    owner.unread.append(Unread(path, "git's history and settings"))
                if name not in listing.links:
                    pending.append((path, owner, limit))
                elif inner_limit := self._follow(path, owner, limit):
                    pending.append((path, owner, inner_limit))
        return components

    def component_of(self, skill: SkillFile) -> Component:
        """One skill, whose links may lead anywhere in its project."""
        folders = self.folders_of(skill)
        component = Component("skill", folders[0], skill)
        if skill.candidates[0].is_flat:
            return component
        for folder in folders:
            is_inside = is_within(self._disk.real(folder), skill.context.project)
            components = self._walk(folder, skill.context.project if is_inside else folder)
            own = next((one for one in components if one.skill and one.folder == folder), components[0])
            known = set(map(self._disk.real, component.files))
            component.files += [path for path in own.files if self._disk.real(path) not in known]
            component.links_out += own.links_out
            component.unread += own.unread
        return component

    def folders_of(self, skill: SkillFile) -> list[str]:
        """Where its other files are: beside the real `SKILL.md`, and beside each link to that file alone."""
        first = parent(skill.real) if name_of(skill.real) == SKILL_FILE else skill.candidates[0].folder
        folders = {self._disk.real(first): first}
        for candidate in skill.candidates:
            if not candidate.is_flat:
                folders.setdefault(self._disk.real(candidate.folder), candidate.folder)
        return list(folders.values())

    def hooks_alone(self, folder: str) -> Component:
        """The hooks of a plugin or a project, with those of its files that they name."""
        component = Component("plugin" if self._is_plugin(folder) else "folder", folder)
        component.files_of_hooks = self._files_of_hooks(folder, ())
        for path in component.files_of_hooks:
            named = re.findall(r"\$\{?\w+\}?(?:\\\")?/([\w./-]+)", self._disk.read(path).text)
            component.files += self._existing(folder, named)
        component.files = list(dict.fromkeys(component.files))
        return component

    def _is_plugin(self, folder: str) -> bool:
        self._workspace.layout.at(folder)
        return bool(self._workspace.layout.publications.plugins_at(folder))

    def _files_of_hooks(self, folder: str, files: Collection[str]) -> list[str]:
        """A plugin needs no manifest, so the first of the usual files counts at any depth."""
        paths = [*USUAL_FILES, *(path for path in files if path.endswith(f"/{USUAL_FILES[0]}"))]
        for inner in USUAL_FOLDERS:
            paths += [f"{inner}/{name}" for name in self._disk.listing(f"{folder}/{inner}").files]
        for _, plugin in self._workspace.layout.publications.plugins_at(folder):
            paths += [manifest.path for manifest in plugin.files]
            if manifest_path := plugin.plugin.manifest:
                manifest = json_in(self._disk.read(manifest_path)).value
                paths += [
                    manifest_path,
                    *(path for key in SETTINGS_WITH_PATHS for path in strings(manifest, key)),
                ]
        return [path for path in self._existing(folder, paths) if path.endswith(".json")]

    def _existing(self, folder: str, written: list[str]) -> list[str]:
        paths = dict.fromkeys(joined(folder, path) for path in written if "\0" not in path)
        return [
            path
            for path in paths
            if is_within(path, folder) and name_of(path) in self._disk.listing(parent(path)).files
        ]

    def _take_files(
        self, folder: str, owner: Component, limit: str, components: list[Component]
    ) -> Component:
        """Returns the component that the folder belongs to."""
        listing, layout = self._disk.listing(folder), self._workspace.layout
        may_have_commands = bool(layout.at(folder).enclosing_roots)
        if self._is_plugin(folder):
            components.append(owner := Component("plugin", folder))
        paths = []
        for name in listing.files:
            path = f"{folder}/{name}"
            if self._is_git_record(folder, name) or path in self._left_out:
                continue
            is_named_as_skill = name.lower() == LOWER_SKILL_FILE
            if name in listing.links and name_of(real := self._disk.real(path)) == name == SKILL_FILE:
                if is_within(real, limit) and len(listing.files) + len(listing.folders) == 1:
                    # Only another way to a skill that is read where it is.
                    continue
            elif name in listing.links and not is_within(real, limit):
                paths.append(path)
                continue
            if (is_named_as_skill or may_have_commands) and (skill := self.skill_at(path)):
                components.append(Component("skill", folder, skill))
                owner = components[-1] if is_named_as_skill else owner
            else:
                paths.append(path)
        for path in paths:
            is_link = name_of(path) in listing.links
            leaves = is_link and not (is_within(self._disk.real(path), limit) and self._disk.may_read(path))
            (owner.links_out if leaves else owner.files).append(path)
        for name in listing.dangling:
            path = f"{folder}/{name}"
            if is_within(self._disk.real(path), limit):
                owner.unread.append(Unread(path, "a link that leads nowhere"))
            else:
                owner.links_out.append(path)
        if listing.error:
            owner.unread.append(Unread(folder, f"a folder that cannot be listed ({listing.error})"))
        return owner

    def _follow(self, link: str, owner: Component, limit: str) -> str | None:
        """The bounds behind a link to a folder, if it is to be entered."""
        real = self._disk.real(link)
        if real in owner.followed or is_within(self._disk.real(parent(link)), real):
            return None
        owner.followed.add(real)
        is_skill = SKILL_FILE in self._disk.listing(link).files
        if is_within(real, limit):
            is_borrowed = owner.skill and not is_skill and not is_within(real, self._disk.real(owner.folder))
            return limit if is_borrowed else None
        if is_skill and owner.kind == "folder":
            # Installers link a skill into each agent's root.
            return real
        owner.links_out.append(link)
        return None

    def _is_git_record(self, folder: str, name: str) -> bool:
        if folder.endswith("/.git/hooks"):
            return name.endswith(".sample") and is_repository(parent(parent(folder)))
        return folder.endswith("/.git") and name in _GIT_RECORDS and is_repository(parent(folder))

    def skill_at(self, path: str) -> SkillFile | None:
        file = self._workspace.file_at(path)
        if file is None:
            return self.as_skill(path) if name_of(path) == SKILL_FILE else None
        return file if self.is_skill(file) else None

    def is_skill(self, file: SkillFile) -> bool:
        is_sure = not all(candidate.is_doubtful for candidate in file.candidates)
        return is_sure or is_meant_as_skill(file.candidates[0], self._disk.read(file.path))

    def as_skill(self, path: str) -> SkillFile:
        """A file that no agent would find where it is, as if one did."""
        layout = self._workspace.layout
        root = Root(parent(path), "loose", Walk(min_depth=0, max_depth=0, exclusive=False))
        candidate = Candidate.at(path, root, (name_of(path),), self._disk)
        assignment = Assignment(layout.libraries.loose_sets(root, [STANDARD])[0], candidate, "")
        return self._workspace.file_read_by(path, ())._replace(assignments=[assignment])
