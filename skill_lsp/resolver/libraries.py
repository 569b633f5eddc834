"""The skill sets of loose skills, which are judged as if the folder that holds them were a root."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import all_within, is_within, parent
from skill_lsp.resolver.discover import Discovery
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.discovery.roots import Root, Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.target import Target

_LIBRARY = Walk(any_case=True, hidden=True, exclusive=False)
_LONE_SKILL = _LIBRARY._replace(min_depth=0, max_depth=0)
_MAX_QUICK_CHANGES = 100
# An installer, a project, and whether the installer was chosen.
_Repository = tuple[Installer, str, bool]


class Libraries:
    def __init__(
        self,
        disk: Disk,
        discovery: Discovery,
        project_of: Callable[[str], str],
        environment: Callable[[str], Environment],
        project_set: Callable[[Target, str], SkillSet],
    ) -> None:
        """The functions are the layout's: a folder's project, and a project's environment and skill set."""
        self._disk = disk
        self._discovery = discovery
        self._project_of = project_of
        self._environment = environment
        self._project_set = project_set
        self._loose_sets: dict[tuple[Root, bool], dict[Target, SkillSet]] = {}
        self._unchosen_sets: dict[Root, dict[Target, SkillSet]] = {}
        self._environments: dict[tuple[Target, str], Environment] = {}
        self._repository_sets: dict[_Repository, dict[Root, SkillSet]] = {}
        # The files that those were made from, if none of them is behind a link.
        self._plain_files: dict[_Repository, list[str]] = {}

    def all_sets(self) -> Iterator[SkillSet]:
        return (one for by_target in self._loose_sets.values() for one in by_target.values())

    def are_current_after(self, places: Collection[str]) -> bool:
        """Whether each installer still takes the same libraries, now that files have come or gone there."""
        return all(
            self._only_fill_libraries(key, places) or list(libraries) == self._in_repository(key)
            for key, libraries in self._repository_sets.items()
            if all_within(places, [key[1]])
        )

    def _only_fill_libraries(self, key: _Repository, places: Collection[str]) -> bool:
        """A quick test: each file that has come or gone is no link, and is next to another of its library."""
        before, after = self._plain_files.get(key), self._files_of(key)
        if before is None or any(self._disk.real(path) != path for path in all_within(after, places)):
            return False
        changed = set(before) ^ set(after)
        if len(changed) > _MAX_QUICK_CHANGES:
            return False
        for paths in (before, after):
            for path in changed.intersection(paths):
                position = paths.index(path)
                beside = set(paths[max(position - 1, 0) : position + 2]) - changed
                if self.root_of(parent(path)) not in [self.root_of(parent(other)) for other in beside]:
                    return False
        self._plain_files[key] = after
        return True

    def root_of(self, skill_folder: str) -> Root:
        """The root that a loose skill would be in if it were installed, together with its sibling folders."""
        # The folders next to a repository are not part of its library.
        if self._disk.listing(skill_folder).has(".git") or skill_folder.count("/") < 2:
            return Root(skill_folder, "loose", _LONE_SKILL)
        return Root(parent(skill_folder), "loose", _LIBRARY)

    def loose_sets(
        self, library: Root, targets: Sequence[Target], *, is_guessed: bool = False
    ) -> list[SkillSet]:
        skill_sets = self._loose_sets.setdefault((library, is_guessed), {})
        for target in targets:
            if target in skill_sets:
                continue
            project = self._project_of(library.path)
            if isinstance(target, Installer):
                skill_sets[target] = self._installer_set(target, project, library, is_chosen=not is_guessed)
            else:
                env = self._shared_environment(target, project)
                skill_sets[target] = SkillSet(target, env, [library], self._discovery, is_guessed=is_guessed)
        return [skill_sets[target] for target in targets]

    def unchosen_sets(self, library: Root, targets: Iterable[Target]) -> Mapping[Target, SkillSet]:
        """For targets that judge a library or that its skills seem written for, and any asked for before."""
        skill_sets = self._unchosen_sets.setdefault(library, {})
        for target in targets:
            if target not in skill_sets:
                is_apart = isinstance(target, Installer) or not target.judges_libraries
                (skill_sets[target],) = self.loose_sets(library, [target], is_guessed=is_apart)
        return skill_sets

    def _shared_environment(self, target: Target, project: str) -> Environment:
        """A project's libraries share one, so that the target's settings are computed once."""
        if (target, project) not in self._environments:
            self._environments[target, project] = self._environment(project)
        return self._environments[target, project]

    def _installer_set(
        self, installer: Installer, project: str, library: Root, *, is_chosen: bool
    ) -> SkillSet:
        """The libraries that an installer takes together from a repository share one skill set."""
        env = self._project_set(installer, project).env
        key = (installer, project, is_chosen)
        if key not in self._repository_sets:
            with self._disk.reading_for_all():
                roots = self._in_repository(key)
            shared = SkillSet(installer, env, roots, self._discovery)
            self._repository_sets[key] = dict.fromkeys(roots, shared)
        known = self._repository_sets[key].get(library)
        return known or SkillSet(installer, env, [library], self._discovery)

    def _files_of(self, key: _Repository) -> list[str]:
        installer, project, is_chosen = key
        return installer.files_in_repository(self._project_set(installer, project).env, is_chosen=is_chosen)

    def _in_repository(self, key: _Repository) -> list[Root]:
        project, paths = key[1], self._files_of(key)
        # A linked skill is checked where its file is.
        top = self._disk.real(project)
        reals = [project + real[len(top) :] for real in map(self._disk.real, paths) if is_within(real, top)]
        self._plain_files.pop(key, None)
        if reals == paths:
            self._plain_files[key] = paths
        return list(dict.fromkeys(self.root_of(parent(path)) for path in dict.fromkeys([*reals, *paths])))
