"""A project as an agent that is started in it sees it. The headless commands and the API begin here."""

import os
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property, partial

from skill_lsp.files.caching_disk import CachingDisk
from skill_lsp.files.paths import all_on_disk, home_folder, is_within, parent
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.load import is_meant_as_skill
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate, Root, Walk
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import STANDARD, TARGETS, targets_named
from skill_lsp.targets.target import Target

PathLike = str | os.PathLike[str]


class Project:
    """A snapshot: make a new one to see changes on disk.

    Raises NotADirectoryError for a missing folder, and ConfigError for a bad config file.
    """

    def __init__(
        self,
        folder: PathLike = ".",
        *,
        skills_dirs: Iterable[PathLike] = (),
        user: bool = True,
        models: Sequence[str] = (),
    ) -> None:
        self.folder, *self.skills_dirs = all_on_disk([folder, *skills_dirs])
        for path in [self.folder, *self.skills_dirs]:
            if not os.path.isdir(path + "/"):
                raise NotADirectoryError(f"`{path}` is not a folder.")
        home, variables = (home_folder(), os.environ) if user else (None, None)
        disk = CachingDisk()
        self.layout = Layout(
            disk, [self.folder], home, variables, is_live=user, named=self.skills_dirs, models=models
        )
        self.config = self.layout.at(self.folder).config
        if self.config.error:
            raise self.config.error
        self._target_ids = {target.id for target in self.config.settings.targets}
        self._catalogs: dict[Target, Catalog] = {}
        self._arranged: dict[SkillSet, Catalog] = {}

    def targets(self, mapper: Mapper = map) -> list[str]:
        """The ids of the targets that the config names, or else of those that the skills here are for."""
        self._target_ids = (
            self._target_ids
            or self._targets_of(self.skills_dirs or self._own_folders, mapper)
            or self._targets_of(self._own_folders + self.layout.folders_of_user(self.folder), mapper)
            or {STANDARD.id}
        )
        return [target for target in TARGETS if target in self._target_ids]

    def catalog(self, target: str) -> Catalog:
        """Raises ValueError if `target` is not the id of one target."""
        chosen, *others = targets_named([target])
        if others:
            raise ValueError("A catalog belongs to one target.")
        return self.catalogs([chosen])[0]

    def catalogs(self, targets: Sequence[Target], mapper: Mapper = map) -> list[Catalog]:
        skill_sets = {target: self._skill_sets(target) for target in targets if target not in self._catalogs}
        every_set = [skill_set for several in skill_sets.values() for skill_set in several]
        arranged = dict(zip(every_set, self.catalogs_of(every_set, mapper), strict=True))
        for target, (*loose, installed) in skill_sets.items():
            own = [
                copy(entry)
                for skill_set in loose
                for entry in arranged[skill_set].entries
                if self._is_own(entry.path)
                and (not isinstance(target, Installer) or target.is_in_place(entry.candidate, skill_set.env))
            ]
            for entry in active(own):
                if reason := self.layout.publications.why_left_out(target, entry.candidate, self.folder):
                    entry.deactivate("disabled", reason)
            entries = _merged(own, arranged[installed].entries)
            self._catalogs[target] = Catalog(target, installed.env, entries)
            self._catalogs[target].has_library = len(entries) > len(arranged[installed].entries)
        return [self._catalogs[target] for target in targets]

    def catalogs_of(self, skill_sets: Sequence[SkillSet], mapper: Mapper = map) -> list[Catalog]:
        """Each is arranged only once."""
        new = [skill_set for skill_set in dict.fromkeys(skill_sets) if skill_set not in self._arranged]
        self._arranged.update(zip(new, Catalog.of_sets(new, self._is_left_out, mapper), strict=True))
        return [self._arranged[skill_set] for skill_set in skill_sets]

    def _skill_sets(self, target: Target) -> list[SkillSet]:
        """Each loose library that counts, then the agent's own roots."""
        installed = self.layout.project_set(target, self.folder)
        if extra := [Root(path, "extra", self._extra_walk(target, path)) for path in self.skills_dirs]:
            return [SkillSet(target, installed.env, extra + installed.roots, self.layout.discovery)]
        has_roots = not isinstance(target, Installer) and self._own_folders != [self.folder]
        files = [] if has_roots else Workspace(self.layout, [target]).files_in([self.folder])
        loose = (
            assignment.skill_set
            for file in files
            for assignment in file.assignments
            if assignment.skill_set is not installed
        )
        plugins = [] if has_roots else [one for one in self.layout.plugin_sets if one.target is target]
        return [*dict.fromkeys([*loose, *plugins]), installed]

    def _is_left_out(self, candidate: Candidate) -> bool:
        """An excluded skill hides no other in a library. In an agent's root, the agent still loads it."""
        return candidate.root.scope == "loose" and self.config.excludes(candidate.path)

    def _is_own(self, path: str) -> bool:
        return is_within(path, self.folder) and not self.config.excludes(path)

    def _extra_walk(self, target: Target, folder: str) -> Walk:
        """The agent's usual walk, unless the folder is itself one skill."""
        is_one_skill = SKILL_FILE in self.layout.disk.listing(folder).files
        return Walk(min_depth=0, max_depth=0, exclusive=False) if is_one_skill else target.locations.walk

    @cached_property
    def _own_folders(self) -> list[str]:
        """The agents' roots in the project or, if it has none, the whole of it.

        A root that is not in an agent's folder, such as `skills`, is more likely a library.
        """
        roots = {
            root.path
            for target in TARGETS.values()
            for root in self.layout.project_set(target, self.folder).roots
            if (root.scope == "project" and parent(root.path) != self.folder)
            or (root.scope == "configured" and is_within(root.path, self.folder))
        }
        return sorted(filter(os.path.isdir, roots)) or [self.folder]

    def _targets_of(self, folders: list[str], mapper: Mapper) -> set[str]:
        workspace = Workspace(self.layout)
        return set[str]().union(*mapper(partial(_targets_of_file, workspace), workspace.files_in(folders)))


def _merged(own: list[Entry], installed: list[Entry]) -> list[Entry]:
    """Each file once, but once for each plugin that ships it. An entry that loads comes before another."""
    reals = {entry.candidate.real for entry in installed}
    loaded = {entry.candidate.real for entry in active(own)}
    kept: dict[tuple[str, str], Entry] = {}
    for entry in own:
        real = entry.candidate.real
        if real not in reals and (entry.status == "active" or real not in loaded):
            kept[real, entry.plugin_name] = entry
    return [*kept.values(), *installed]


def _targets_of_file(workspace: Workspace, file: SkillFile) -> list[str]:
    if not any(
        assignment.candidate.is_doubtful or assignment.candidate.root.scope == "loose"
        for assignment in file.assignments
    ):
        return [assignment.target.id for assignment in file.assignments]
    document = workspace.disk.read(file.path)
    assignments = workspace.assignments_with(file, workspace.guesses(file, document))
    return [
        assignment.target.id
        for assignment in assignments
        if assignment.is_chosen and is_meant_as_skill(assignment.candidate, document)
    ]
