"""For each folder: its project, its config, and the agents' roots that contain it."""

import os
from collections.abc import Collection, Hashable, Mapping, Sequence

from skill_lsp.files.access import Access, Signs
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import all_within, home_folder, is_within, lineage, name_of, parent, shown
from skill_lsp.resolver.config import CONFIG_FILES, PYPROJECT, Config, mentions_our_table, read_config
from skill_lsp.resolver.discover import Discovery
from skill_lsp.resolver.libraries import Libraries
from skill_lsp.resolver.publications import PLUGIN_MARKERS, Publications
from skill_lsp.resolver.samples import holds_samples
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.config_files import ConfigFiles
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, Candidate, Root
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.registry import TARGETS, models_by_agent
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple

BASELINE_FILE = "skill-lsp-baseline.json"
AGENT_FOLDERS = frozenset(
    root.partition("/")[0]
    for target in TARGETS.values()
    for root in [*target.locations.project_roots, *filter(target.locations.owns, target.locations.user_roots)]
)
_MANIFEST_NAMES = frozenset(
    manifest.partition("/")[0] for target in TARGETS.values() for manifest in target.locations.manifests
)
_MARKER_NAMES = frozenset([".git", BASELINE_FILE, *CONFIG_FILES, *PLUGIN_MARKERS])


class EnclosingRoot(NamedTuple):
    """A root that contains a folder."""

    skill_set: SkillSet
    root: Root
    # Why the agent applies when the user names none, or None if it only could read the root.
    why: str | None


class FolderContext(NamedTuple):
    project: str
    config: Config
    enclosing_roots: tuple[EnclosingRoot, ...] = ()
    # The nearest baseline file that exists.
    baseline: str | None = None
    is_in_repository: bool = False
    # The folder is a skill's, or inside one, and that skill is not the whole project.
    is_in_skill: bool = False
    # It is in a folder of templates or test fixtures. None outside the opened and named folders.
    has_samples: bool | None = None

    @property
    def baseline_path(self) -> str:
        """Where the baseline for the files here is, if they have one."""
        usual = f"{self.config.folder if self.config.document else self.project}/{BASELINE_FILE}"
        return self.config.baseline or self.baseline or usual


class Layout:
    """Caches all it finds, so a new one is made when a config, a manifest or a root changes."""

    def __init__(
        self,
        disk: Disk,
        projects: Sequence[str],
        home: str | None = None,
        variables: Mapping[str, str] | None = None,
        *,
        is_live: bool = False,
        config: Config | None = None,
        named: Sequence[str] = (),
        rules_on: Collection[str] = (),
        models: Sequence[str] = (),
    ) -> None:
        """`config` replaces all config files. `named` are other folders that the user has asked about.

        `rules_on` are switched on in every config, and `models` outrank those in any.
        """
        self.disk = disk
        self.agent_configs = ConfigFiles(disk)
        self.publications = Publications(disk, self.agent_configs)
        # One for each plugin whose folder has been entered.
        self.plugin_sets: list[SkillSet] = []
        # Unlike `_home`, this is known even where nothing of the user's is read.
        self._real_home = home_folder()
        user = Environment(disk, self.agent_configs, self._real_home, self._real_home, os.environ)
        own_roots = [
            target.user_path(user, root)
            for target in TARGETS.values()
            for root in target.locations.user_roots
        ]
        disk.access = Access(
            [*projects, *named], filter(None, own_roots), Signs(AGENT_FOLDERS, _MANIFEST_NAMES)
        )
        self._named = frozenset(named)
        self.configs = [config] if config else []
        self._projects = projects
        self._home = home
        self._variables = variables
        self._is_live = is_live
        self._fixed_config = config
        self._rules_on = rules_on
        self._models = models
        self._default_config = config or Config()
        self._default_config.switch_on(rules_on)
        self._contexts: dict[str, FolderContext] = {}
        self._roots_by_path: dict[str, dict[Hashable, EnclosingRoot]] = {}
        self._project_sets: dict[tuple[object, ...], SkillSet] = {}
        self._ancestors_of_roots: set[str] = set()
        # The agents' folders, and those with a config, a manifest or a repository.
        self._marked: set[str] = set()
        self.discovery = Discovery(disk, projects)
        self.libraries = Libraries(
            disk, self.discovery, lambda folder: self.at(folder).project, self.environment, self.project_set
        )
        # Configs and baselines that do not count, because they are in a skill's folder.
        self.disregarded: list[str] = []
        self._outside = FolderContext(projects[0] if projects else home or "", self._default_config)
        for project in projects or [self._outside.project]:
            self._register_project(project)
        if projects:
            self._outside = self._outside._replace(config=self.at(projects[0]).config)

    def at(self, folder: str) -> FolderContext:
        context = self._contexts.get(folder)
        if context is None:
            unknown = []
            for step in lineage(folder):
                if context := self._contexts.get(step):
                    break
                unknown.append(step)
            for step in reversed(unknown):
                context = self._contexts[step] = self._enter(step, context or self._outside)
        assert context is not None
        return context

    def is_sample(self, path: str) -> bool:
        """Whether a file is a template or a test fixture that the user has not asked about by name."""
        return bool(self.at(parent(path)).has_samples) and path not in self._named

    def leads_to_root(self, folder: str) -> bool:
        return folder in self._ancestors_of_roots or folder in self.publications.ways_to_plugins

    def has_markers_in(self, places: Collection[str]) -> bool:
        """Whether a folder that has been entered at or below these paths matters to more than its skills."""
        return bool(all_within(self._marked, places))

    def walk_again(self, places: Collection[str]) -> dict[SkillSet, set[Candidate]] | None:
        """After files have come or gone at or below these paths, which have no markers.

        Gives the skill sets whose roots hold the paths, each with the old and new files that are affected.
        None if a skill set now has other roots, or a root has gained its first file or lost its last.
        """
        for folder in all_within(self._contexts, places):
            del self._contexts[folder]
        by_root = self.discovery.walk_again(places)
        if by_root is None:
            return None
        by_set: dict[SkillSet, set[Candidate]] = {}
        paths = {root.path for root in by_root}
        for skill_set in self._all_sets():
            if roots := [root for root in skill_set.roots if root.path in paths and root in by_root]:
                by_set[skill_set] = {candidate for root in roots for candidate in by_root[root]}
                skill_set.forget(candidate.real for candidate in by_set[skill_set])
        around = {skill_set for place in places for skill_set in self._project_sets_around(place)}
        for env in {skill_set.env for skill_set in (*by_set, *around)}:
            env.follow_moves(places)
        is_current = (
            all(skill_set.target.roots(skill_set.env) == skill_set.roots for skill_set in around)
            and self.libraries.are_current_after(places)
            and all(map(self.publications.is_current_above, places))
        )
        return by_set if is_current else None

    def _project_sets_around(self, place: str) -> Collection[SkillSet]:
        """What is in no project, such as the user's own root, can affect them all."""
        skill_sets = self._project_sets.values()
        return [one for one in skill_sets if is_within(place, one.env.project)] or skill_sets

    def _all_sets(self) -> set[SkillSet]:
        enclosing = (one.skill_set for roots in self._roots_by_path.values() for one in roots.values())
        return {*self._project_sets.values(), *self.plugin_sets, *self.libraries.all_sets(), *enclosing}

    def environment(self, project: str) -> Environment:
        return self._environment(project, self._home, self._variables)

    def _environment(
        self, project: str, home: str | None, variables: Mapping[str, str] | None
    ) -> Environment:
        def models() -> dict[str, str]:
            return models_by_agent(self.at(project).config.models) | models_by_agent(self._models)

        return Environment(
            self.disk,
            self.agent_configs,
            project,
            home,
            variables,
            is_live=self._is_live,
            asked_models=models,
        )

    def project_set(self, target: Target, project: str) -> SkillSet:
        key = (target, project)
        if key not in self._project_sets:
            env = self.environment(project)
            self._project_sets[key] = SkillSet(target, env, target.roots(env), self.discovery)
        return self._project_sets[key]

    def folders_of_user(self, project: str) -> list[str]:
        """The user's own skills roots that exist."""
        roots = (root for target in TARGETS.values() for root in self.project_set(target, project).roots)
        return sorted({root.path for root in roots if root.scope == "user" and os.path.isdir(root.path)})

    def _enter(self, folder: str, context: FolderContext) -> FolderContext:
        base, _, name = folder.rpartition("/")
        if name in AGENT_FOLDERS:
            self._register_agent_folder(base, name)
        listing = self.disk.listing(folder)
        has_markers = not (
            _MARKER_NAMES.isdisjoint(listing.folders) and _MARKER_NAMES.isdisjoint(listing.files)
        )
        if has_markers or name in AGENT_FOLDERS:
            self._marked.add(folder)
        is_repository = has_markers and listing.has(".git")
        if (is_repository or folder in self._projects) and self._is_top(folder, context):
            context = context._replace(is_in_skill=False)
        elif (has_markers or listing.folders) and self._is_skill_folder(folder, context):
            context = context._replace(is_in_skill=True)
        if is_repository:
            context = self._enter_repository(folder, context)
        elif folder in self._projects and not is_within(folder, context.project):
            context = context._replace(project=folder)
        if has_markers and (folder == context.project or folder != self._real_home):
            context = self._with_settings_in(folder, context)
            self.publications.open(folder)
        if has_markers or folder in self.publications.ways_to_plugins:
            self._register_plugins(folder)
        if is_repository or folder in self._projects or folder in self._named:
            context = context._replace(has_samples=False)
        elif context.has_samples is False and self._starts_samples(folder, context):
            context = context._replace(has_samples=True)
        if enclosing_roots := self._roots_by_path.get(folder):
            # The innermost root decides, unless it takes only some of the files below it.
            outer = (
                ()
                if all(enclosing.root.walk.exclusive for enclosing in enclosing_roots.values())
                else context.enclosing_roots
            )
            context = context._replace(enclosing_roots=(*outer, *enclosing_roots.values()))
        return context

    def _starts_samples(self, folder: str, outer: FolderContext) -> bool:
        """An agent loads what is in its root, whatever the folders there are called."""
        return (
            holds_samples(folder, self.disk)
            and folder not in self._roots_by_path
            and not any(enclosing.root.walk.exclusive for enclosing in outer.enclosing_roots)
        )

    def _enter_repository(self, top: str, outer: FolderContext) -> FolderContext:
        self._register_project(top)
        if outer.is_in_skill:
            return outer._replace(project=top, baseline=outer.baseline_path)
        # Nothing above a repository affects it, except a root that it is cloned into.
        config = self._outside.config if top not in self._projects else self._default_config
        return FolderContext(top, config, outer.enclosing_roots, is_in_repository=top != self._real_home)

    def _is_top(self, folder: str, outer: FolderContext) -> bool:
        """Whether a repository or an opened folder is the whole project, and not a skill cloned into one."""
        is_opened = any(is_within(project, folder) for project in self._projects)
        if outer.is_in_repository or outer.enclosing_roots:
            return is_opened and self.disk.listing(folder).has(".git")
        is_below_opened = any(is_within(folder, project) for project in self._projects)
        return is_opened or folder in self._named or not is_below_opened

    def _is_skill_folder(self, folder: str, outer: FolderContext) -> bool:
        """In an agent's root, a folder is one skill's or one plugin's even if its skills are deeper."""
        if any(enclosing.root.walk.exclusive for enclosing in outer.enclosing_roots):
            return True
        names = [name for name in self.disk.listing(folder).files if name.lower() == LOWER_SKILL_FILE]
        if not names or is_within(self._real_home, folder):
            return False
        return SKILL_FILE in names or self.disk.read(f"{folder}/{names[0]}").frontmatter is not None

    def _with_settings_in(self, folder: str, context: FolderContext) -> FolderContext:
        listing = self.disk.listing(folder)
        present = [name for name in (*CONFIG_FILES, BASELINE_FILE) if name in listing.files]
        if context.is_in_skill:
            paths = (f"{folder}/{name}" for name in present)
            self.disregarded += [
                path
                for path in paths
                if not path.endswith(PYPROJECT) or mentions_our_table(self.disk.read(path))
            ]
            return context
        baseline = f"{folder}/{BASELINE_FILE}" if BASELINE_FILE in present else context.baseline
        return context._replace(config=self._config_in(folder) or context.config, baseline=baseline)

    def _config_in(self, folder: str) -> Config | None:
        if self._fixed_config is not None:
            return None
        for name in CONFIG_FILES:
            if name in self.disk.listing(folder).files and (
                config := read_config(f"{folder}/{name}", self.disk)
            ):
                config.switch_on(self._rules_on)
                self.configs.append(config)
                return config
        return None

    def _register_project(self, project: str) -> None:
        """The roots that cannot be recognised by a folder's name: configured, relocated and the user's."""
        for target in TARGETS.values():
            skill_set = self.project_set(target, project)
            for root in skill_set.roots:
                if root.scope != "project":
                    self._register(skill_set, root, self._home if root.scope == "user" else None)

    def _register_agent_folder(self, base: str, name: str) -> None:
        if base == self._home and base not in self._projects:
            return
        # The user's own skills are loaded as the user's, even when nothing else at home is read.
        is_home = base == self._real_home != self._home
        for target in TARGETS.values():
            user_roots = [root for root in target.locations.user_roots if is_within(root, name)]
            if not is_home and any(is_within(root, name) for root in target.locations.project_roots):
                skill_set = self.project_set(target, base)
            elif any(is_home or target.locations.owns(root) for root in user_roots):
                # A home folder's layout may also be kept somewhere else, as in a repository of dotfiles.
                env = self._environment(base, base, None)
                skill_set = SkillSet(target, env, target.roots(env), self.discovery)
            else:
                continue
            for root in skill_set.roots:
                if is_within(root.path, f"{base}/{name}"):
                    self._register(skill_set, root, base)

    def _register_plugins(self, folder: str) -> None:
        # Of several that share a file, the last counts.
        for published in sorted(self.publications.plugins_at(folder), key=lambda one: not one.plugin.refusal):
            skill_set = SkillSet(
                published.target, self.environment(folder), published.plugin.roots, self.discovery
            )
            self.plugin_sets.append(skill_set)
            for root in skill_set.roots:
                if not (root.declared and root.declared.is_embedded):
                    self._add_root(EnclosingRoot(skill_set, root, published.why))

    def _register(self, skill_set: SkillSet, root: Root, base: str | None) -> None:
        """`base` is the project or home folder that the root's usual path starts from."""
        target = skill_set.target
        if base is None or not is_within(root.path, base):
            why: str | None = "in a folder that its settings name"
        elif target.locations.owns(relative := shown(root.path, base)):
            why = f"in `{relative}`"
        else:
            marker = next(
                (own for own in target.locations.own_folders if self._is_folder(f"{base}/{own}")), None
            )
            why = marker and f"in `{relative}`, with `{marker}` present"
        self._add_root(EnclosingRoot(skill_set, root, why))

    def _is_folder(self, path: str) -> bool:
        return name_of(path) in self.disk.listing(parent(path)).folders

    def _add_root(self, enclosing: EnclosingRoot) -> None:
        if enclosing.root.path not in self._roots_by_path:
            self._ancestors_of_roots.update(lineage(enclosing.root.path))
        # A target's own root comes first and stays. Any number of its plugins can share a folder.
        skill_set, root = enclosing.skill_set, enclosing.root
        roots = self._roots_by_path.setdefault(root.path, {})
        if skill_set.target not in roots:
            roots[(skill_set, root.only) if root.plugin else skill_set.target] = enclosing
