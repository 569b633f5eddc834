"""Which files are skills, and which targets check each."""

import os
from collections.abc import Collection, Iterable, Sequence

from skill_lsp.document.source import Document
from skill_lsp.files.paths import all_within, home_folder, is_within, lineage, name_of, parent
from skill_lsp.resolver.config import Config, FileSettings
from skill_lsp.resolver.folder_walk import FolderWalk
from skill_lsp.resolver.ignore import GitIgnores
from skill_lsp.resolver.layout import AGENT_FOLDERS, FolderContext, Layout
from skill_lsp.resolver.neighbours import Neighbours
from skill_lsp.resolver.roles import Guess, Role, guess_roles, is_chosen
from skill_lsp.resolver.samples import is_sub_skill
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.discovery.not_found import is_too_deep
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, Candidate
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import COMPANIONS, LIBRARY_JUDGES, STANDARD, TARGETS
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple

_LOOSE = "in no agent's folder"
_JUDGING = Guess("judging", "anyone may install a published skill")


class Assignment(NamedTuple):
    """A file as one target sees it, in one of that target's skill sets."""

    skill_set: SkillSet
    candidate: Candidate
    # Why the target checks the file.
    why: str
    role: Role = "chosen"

    @property
    def is_chosen(self) -> bool:
        return is_chosen(self.role)

    @property
    def target(self) -> Target:
        return self.skill_set.target


class SkillFile(NamedTuple):
    """One real file, however many links lead to it."""

    path: str
    real: str
    # Those that the user or the file's place chooses. `Workspace.assignments_with` gives the rest too.
    assignments: list[Assignment]
    context: FolderContext
    settings: FileSettings
    # The user chose the targets.
    is_explicit: bool
    # A manifest, or an agent's settings, has no assignments. These are the targets that read it.
    readers: tuple[Target, ...] = ()
    is_settings: bool = False
    # For a subagent's file, the skills that the subagent can see.
    subagent_of: SkillSet | None = None

    @property
    def in_library(self) -> Assignment | None:
        """The specification's assignment, if the file is published where no agent reads it."""
        for assignment in self.assignments:
            if assignment.why == _LOOSE:
                return assignment
        return None

    @property
    def candidates(self) -> list[Candidate]:
        return [assignment.candidate for assignment in self.assignments]


class Workspace:
    def __init__(
        self, layout: Layout, targets: Sequence[Target] = (), why: str = "named by --target"
    ) -> None:
        self.layout = layout
        self.disk = layout.disk
        self._targets = targets
        self._why = why
        # The folders of which an editor has listed only a part so far.
        self.partly_listed: Collection[str] = ()
        self.neighbours = Neighbours(self.disk, self.is_excluded)
        self._walk = FolderWalk(layout, has_named_targets=bool(targets))
        self.unlisted = self._walk.unlisted

    def files_in(self, paths: Sequence[str], only: Sequence[str] = ()) -> list[SkillFile]:
        """The skills among these files and under these folders. With `only`, those at or below its paths."""
        git = GitIgnores(self.disk, only or paths)
        found: list[str] = []
        for named in paths:
            if _is_folder(named):
                found += self._walk.paths_under(named, git, only)
            else:
                found.append(self.skill_path_for(named))
        if only:
            found = all_within(found, only)
        files: dict[str, SkillFile] = {}
        # Several agents' roots can hold one path.
        for path in dict.fromkeys(found):
            if file := self.file_at(path):
                files[file.real] = _merged(files[file.real], file) if file.real in files else file
        return list(files.values())

    def files_named(self, paths: Sequence[str]) -> list[SkillFile]:
        """As `files_in`, and for a path that is one of a skill's other files or folders, that skill.

        A manifest stands for the skills of its plugin.
        """
        holders = [self._skill_holding(path) for path in paths]
        shipped = [skill for path in paths for skill in self._skills_shipped_by(path)]
        return self.files_in([*paths, *filter(None, holders), *shipped])

    def _skills_shipped_by(self, path: str) -> list[str]:
        names = {f"/{name}" for target in TARGETS.values() for name in target.locations.manifests}
        folders = sorted(path.removesuffix(name) for name in names if path.endswith(name))
        return [
            file.path
            for file in self.files_in(folders)
            if any(found.root.plugin and found.root.plugin.manifest == path for found in file.candidates)
        ]

    def manifests_for(self, paths: Sequence[str], skills: Sequence[SkillFile]) -> list[SkillFile]:
        """The manifests, marketplaces and subagents at or under searched paths, and the skills' manifests.

        A marketplace that is elsewhere counts only if it keeps one of the skills from loading.
        """
        publications, named = self.layout.publications, set(paths)
        for path in paths:
            self.layout.at(parent(path))
        plugins = {one.candidate.root.plugin for file in skills for one in file.assignments}
        wanted = publications.files_of({plugin.folder for plugin in plugins if plugin})
        readers: dict[str, tuple[str, list[Target]]] = {}
        for target, manifest in list(publications.files()):
            if manifest.path in wanted or not named.isdisjoint(lineage(manifest.path)):
                readers.setdefault(self.disk.real(manifest.path), (manifest.path, []))[1].append(target)
        files = (self.file_read_by(path, targets) for path, targets in readers.values())
        found = [*files, *self._subagents_at(named, skills)]
        return [file for file in found if file.readers and not self.is_excluded(file.path)]

    def _subagents_at(self, paths: set[str], skills: Iterable[SkillFile]) -> Iterable[SkillFile]:
        """Each with the skills of its own project or plugin."""
        projects = {self.layout.at(path if _is_folder(path) else parent(path)).project for path in paths}
        projects |= {
            parent(step) for path in paths for step in lineage(path) if name_of(step) in AGENT_FOLDERS
        }
        projects |= {
            one.skill_set.env.project
            for file in skills
            for one in file.assignments
            if one.candidate.root.scope == "project"
        }
        targets = [target for target in TARGETS.values() if target.delegation]
        in_projects = [
            self.layout.project_set(target, project) for project in sorted(projects) for target in targets
        ]
        files: dict[str, SkillFile] = {}
        for skill_set in [*self.layout.plugin_sets, *in_projects]:
            target, env = skill_set.target, skill_set.env
            if target.delegation is None:
                continue
            own_plugins = [plugin for plugin in skill_set.plugins if plugin.folder == env.project]
            for path, plugin, _ in target.delegation.subagent_files(env, own_plugins):
                is_own = plugin if own_plugins else is_within(path, env.project)
                if is_own and not paths.isdisjoint(lineage(path)) and self.disk.may_read(path):
                    file = self.file_read_by(path, [target])._replace(subagent_of=skill_set)
                    files.setdefault(file.real, file)
        return files.values()

    def file_read_by(self, path: str, targets: Iterable[Target], *, is_settings: bool = False) -> SkillFile:
        context = self.layout.at(parent(path))
        settings = context.config.settings_for(path)
        named = () if is_settings else self._targets or settings.targets
        readers = tuple(target for target in dict.fromkeys(targets) if not named or target in named)
        return SkillFile(path, self.disk.real(path), [], context, settings, bool(named), readers, is_settings)

    def skill_path_for(self, path: str) -> str:
        """A companion file stands for its skill, and any other file for itself."""
        companion = next((name for name in COMPANIONS if path.endswith("/" + name)), None)
        return path.removesuffix(companion) + SKILL_FILE if companion else path

    def _skill_holding(self, path: str) -> str | None:
        if name_of(path).lower() == LOWER_SKILL_FILE or SKILL_FILE in self.disk.listing(path).files:
            return None
        for folder in lineage(path):
            if is_within(home_folder(), folder) or name_of(folder) in AGENT_FOLDERS:
                break
            if SKILL_FILE in self.disk.listing(folder).files:
                return f"{folder}/{SKILL_FILE}"
            if self.disk.listing(folder).has(".git"):
                break
        return None

    def is_excluded(self, path: str) -> bool:
        return self.layout.at(parent(path)).config.excludes(f"{path}/" if os.path.isdir(path) else path)

    def file_at(self, path: str) -> SkillFile | None:
        """None if no skill could be at the path, or if the config excludes it."""
        folder = parent(path)
        context = self.layout.at(folder)
        if context.config.excludes(path):
            return None
        real, settings = self.disk.real(path), context.config.settings_for(path)
        named = self._targets or settings.targets
        installed = {
            enclosing.skill_set.target: (enclosing, candidate)
            for enclosing in context.enclosing_roots
            if (enclosing.skill_set.target in named if named else enclosing.why)
            and (candidate := enclosing.skill_set.candidate(real))
            and not _is_passed_over(candidate, enclosing.skill_set)
        }
        if named:
            why = self._why if self._targets else f"named in {_config_name(context.config)}"
            loose = self._loose_assignments([t for t in named if t not in installed], path, real, why)
            assignments = [
                Assignment(enclosing.skill_set, candidate, why) for enclosing, candidate in installed.values()
            ]
            assignments = (
                sorted(assignments + loose, key=lambda assignment: named.index(assignment.target))
                if assignments
                else loose
            )
        else:
            assignments = [
                Assignment(enclosing.skill_set, candidate, enclosing.why or "")
                for enclosing, candidate in installed.values()
            ]
            if all(map(_is_only_listed, assignments)):
                assignments = self._loose_assignments([STANDARD], path, real, _LOOSE) + assignments
        return SkillFile(path, real, assignments, context, settings, bool(named)) if assignments else None

    def guesses(self, file: SkillFile, document: Document) -> dict[str, Guess]:
        """By target id, the agents that a skill in a library seems to be written for."""
        published = file.in_library
        return guess_roles(document, published.candidate.folder, self.disk) if published else {}

    def assignments_with(self, file: SkillFile, guesses: dict[str, Guess]) -> list[Assignment]:
        """All of the file's assignments: the chosen targets, and then those that also judge it."""
        published = file.in_library
        if published is None:
            return file.assignments
        roles = {TARGETS[target]: guess for target, guess in guesses.items() if guess.role == "guessed"}
        for target in self._judges_of(published.candidate, file):
            roles.setdefault(target, guesses.get(target.id, _JUDGING))
        for assignment in file.assignments:
            roles.pop(assignment.target, None)
        candidate, added = published.candidate, []
        skill_sets = self.layout.libraries.unchosen_sets(candidate.root, roles)
        for target, (role, why) in roles.items():
            skill_set = skill_sets[target]
            if not isinstance(target, Installer) or target.judges_unchosen(candidate, skill_set.env):
                added.append(Assignment(skill_set, candidate, why, role))
        return file.assignments + added

    def _judges_of(self, candidate: Candidate, file: SkillFile) -> Sequence[Target]:
        may_be_nested = self.layout.at(parent(candidate.folder)).is_in_skill
        if candidate.resource_of or (
            may_be_nested and is_sub_skill(candidate, file.context.project, self.disk)
        ):
            # It is installed with the skill that holds it, where only some agents look.
            return [target for target in LIBRARY_JUDGES if target.loads_nested_examples]
        return () if self.layout.is_sample(file.path) else LIBRARY_JUDGES

    def assignment_for(self, file: SkillFile, target: Target) -> Assignment | None:
        """The file's assignment with any target, chosen or not."""
        if chosen := next(
            (assignment for assignment in file.assignments if assignment.target is target), None
        ):
            return chosen
        trial = Workspace(self.layout, [target], "").file_at(file.path)
        return trial.assignments[0] if trial else None

    def _loose_assignments(
        self, targets: Sequence[Target], path: str, real: str, why: str
    ) -> list[Assignment]:
        folder, _, name = path.rpartition("/")
        if name.lower() != LOWER_SKILL_FILE:
            return []
        libraries = self.layout.libraries
        skill_sets = libraries.loose_sets(libraries.root_of(folder), targets)
        return [
            Assignment(skill_set, candidate, why)
            for skill_set in skill_sets
            if (candidate := skill_set.candidate(real))
        ]


def _is_only_listed(assignment: Assignment) -> bool:
    """A skill that only a marketplace's entry ships is still part of a library for any agent."""
    plugin = assignment.candidate.root.plugin
    return plugin is not None and plugin.manifest is None and plugin.marketplace is not None


def _is_passed_over(candidate: Candidate, skill_set: SkillSet) -> bool:
    """A manifest that picks from the groups in a folder does not ship the rest, which are not misplaced."""
    root = candidate.root
    is_in_group = root.plugin is not None and is_too_deep(candidate)
    return is_in_group and any(is_within(parent(other.path), root.path) for other in skill_set.roots)


def _is_folder(path: str) -> bool:
    return name_of(path) != SKILL_FILE and os.path.isdir(path + "/")


def _merged(first: SkillFile, second: SkillFile) -> SkillFile:
    """Two paths to one file. A target that has it installed does not also check it as loose."""
    assignments = list(
        {
            assignment.skill_set: assignment for assignment in [*first.assignments, *second.assignments]
        }.values()
    )
    kept: dict[object, Assignment] = {}
    installed = {
        assignment.target for assignment in assignments if assignment.candidate.root.scope != "loose"
    }
    for assignment in sorted(assignments, key=lambda assignment: assignment.candidate.path != first.real):
        if assignment.candidate.root.scope != "loose":
            kept[assignment.skill_set] = assignment
        elif assignment.target not in installed:
            kept.setdefault(assignment.target, assignment)
    return (second if second.path == second.real else first)._replace(assignments=list(kept.values()))


def _config_name(config: Config) -> str:
    return f"`{name_of(config.document.path)}`" if config.document else "the config"
