"""A project as an agent that is started in it sees it. The headless commands and the API begin here."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property

from skill_lsp.document.disk import Disk
from skill_lsp.document.paths import all_on_disk, home_folder, is_within
from skill_lsp.resolver.catalog import Catalog, Mapper
from skill_lsp.resolver.load import is_meant_as_skill
from skill_lsp.resolver.places import Places
from skill_lsp.resolver.site import Site
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.base import Target
from skill_lsp.targets.registry import STANDARD, TARGETS, targets_named
from skill_lsp.targets.roots import SKILL_FILE, Root, Walk

PathLike = str | os.PathLike[str]


class Project:
    """A snapshot: make a new one to see changes on disk.

    Raises NotADirectoryError for a missing folder, and ConfigError for a bad config file.
    """

    def __init__(
        self, folder: PathLike = ".", *, skills_dirs: Iterable[PathLike] = (), user: bool = True
    ) -> None:
        self.folder, *self._skills_dirs = all_on_disk([folder, *skills_dirs])
        for path in [self.folder, *self._skills_dirs]:
            if not os.path.isdir(path + "/"):
                raise NotADirectoryError(f"`{path}` is not a folder.")
        home, variables = (home_folder(), os.environ) if user else (None, None)
        self.places = Places(Disk(), [self.folder], home, variables, is_live=user, named=self._skills_dirs)
        self.config = self.places.at(self.folder).config
        if self.config.error:
            raise self.config.error
        self._catalogs: dict[Target, Catalog] = {}

    def targets(self) -> list[str]:
        """The ids of the targets that the config names, or else of those that the skills here are for."""
        chosen = self.config.settings.targets or self._targets_of(self._skills_dirs or self._own_folders)
        if not chosen:
            chosen = self._targets_of(self._own_folders + self.places.folders_of_user(self.folder))
        return [target.id for target in TARGETS.values() if target in chosen] or [STANDARD.id]

    def catalog(self, target: str) -> Catalog:
        """Raises ValueError if `target` is not the id of one target."""
        chosen, *others = targets_named([target])
        if others:
            raise ValueError("A catalog belongs to one target.")
        return self.catalogs([chosen])[0]

    def catalogs(self, targets: Sequence[Target], mapper: Mapper = map) -> list[Catalog]:
        sites = {target: self._sites(target) for target in targets if target not in self._catalogs}
        every_site = [site for several in sites.values() for site in several]
        arranged = dict(zip(every_site, Catalog.of_sites(every_site, mapper), strict=True))
        for target, (*loose, installed) in sites.items():
            own = [entry for site in loose for entry in arranged[site].entries if self._is_own(entry.path)]
            entries = {entry.candidate.real: entry for entry in own + arranged[installed].entries}
            self._catalogs[target] = Catalog(target, installed.env, list(entries.values()))
        return [self._catalogs[target] for target in targets]

    def _sites(self, target: Target) -> list[Site]:
        """Each loose library that counts, then the agent's own roots."""
        installed = self.places.project_site(target, self.folder)
        if extra := [Root(path, "extra", self._extra_walk(target, path)) for path in self._skills_dirs]:
            return [Site(target, installed.env, extra + installed.roots, self.places.discovery)]
        has_roots = self._own_folders != [self.folder]
        files = [] if has_roots else Workspace(self.places, [target]).files_in([self.folder])
        loose = (seat.site for file in files for seat in file.seats if seat.site is not installed)
        return [*dict.fromkeys(loose), installed]

    def _is_own(self, path: str) -> bool:
        return is_within(path, self.folder) and not self.config.excludes(path)

    def _extra_walk(self, target: Target, folder: str) -> Walk:
        """The agent's usual walk, unless the folder is itself one skill."""
        is_one_skill = SKILL_FILE in self.places.disk.listing(folder).files
        return Walk(min_depth=0, max_depth=0, exclusive=False) if is_one_skill else target.walk

    @cached_property
    def _own_folders(self) -> list[str]:
        """The agents' roots in the project or, if it has none, the whole of it."""
        roots = {
            root.path
            for target in TARGETS.values()
            for root in self.places.project_site(target, self.folder).roots
            if root.scope == "project" or (root.scope == "configured" and is_within(root.path, self.folder))
        }
        return sorted(filter(os.path.isdir, roots)) or [self.folder]

    def _targets_of(self, folders: list[str]) -> set[Target]:
        workspace = Workspace(self.places)
        return {target for file in workspace.files_in(folders) for target in _judges(workspace, file)}


def _judges(workspace: Workspace, file: SkillFile) -> list[Target]:
    if not any(seat.candidate.is_doubtful or seat.candidate.root.scope == "loose" for seat in file.seats):
        return [seat.target for seat in file.seats]
    document = workspace.disk.read(file.path)
    seats = workspace.seats_with(file, workspace.guesses(file, document))
    return [seat.target for seat in seats if is_meant_as_skill(seat.candidate, document)]
