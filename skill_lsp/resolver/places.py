"""What kind of place each folder is: its project, its config, and the agents' roots that cover it."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skill_lsp.document.access import Access
from skill_lsp.document.disk import Disk
from skill_lsp.document.paths import home_folder, is_within, lineage, parent, shown
from skill_lsp.resolver.config import CONFIG_FILES, PYPROJECT, Config, mentions_our_table, read_config
from skill_lsp.resolver.discover import Discovery
from skill_lsp.resolver.site import Site
from skill_lsp.targets.base import Target
from skill_lsp.targets.environment import Configs, Environment
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.roots import LOWER_SKILL_FILE, Root, Walk

BASELINE_FILE = "skill-lsp-baseline.json"
AGENT_FOLDERS = frozenset(
    root.partition("/")[0]
    for target in TARGETS.values()
    for root in [*target.project_roots, *filter(target.owns, target.user_roots)]
)
_MANIFESTS = [(manifest, target) for target in TARGETS.values() for manifest in target.manifests]
_SIGNS = frozenset(
    [".git", BASELINE_FILE, *CONFIG_FILES, *(manifest.partition("/")[0] for manifest, _ in _MANIFESTS)]
)
_LIBRARY = Walk(any_case=True, hidden=True, exclusive=False)
_LONE_SKILL = _LIBRARY._replace(min_depth=0, max_depth=0)


class Cover(NamedTuple):
    """A root that a folder lies in."""

    site: Site
    root: Root
    # Why the agent applies when the user names none, or None if it only could read the root.
    why: str | None


class Place(NamedTuple):
    project: str
    config: Config
    covers: tuple[Cover, ...] = ()
    # The nearest baseline file that exists.
    baseline: str | None = None
    is_in_repository: bool = False
    # The folder is a skill's, or inside one, and that skill is not the whole project.
    is_in_skill: bool = False

    @property
    def baseline_path(self) -> str:
        """Where the baseline for the files here is, if they have one."""
        usual = f"{self.config.folder if self.config.document else self.project}/{BASELINE_FILE}"
        return self.config.baseline or self.baseline or usual


class Places:
    """Remembers all it learns, so it is made anew when files come and go or a config changes."""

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
    ) -> None:
        """`config` replaces all config files. `named` are other folders that the user has asked about."""
        self.disk = disk
        self.agent_configs = Configs(disk)
        self._real_home = home_folder()
        user = Environment(disk, self.agent_configs, self._real_home, self._real_home, os.environ)
        own_roots = [
            target.user_path(user, root) for target in TARGETS.values() for root in target.user_roots
        ]
        disk.access = Access([*projects, *named], filter(None, own_roots), AGENT_FOLDERS)
        self.configs = [config] if config else []
        self._projects = projects
        self._user = home, variables
        self._is_live = is_live
        self._fixed_config = config
        self._places: dict[str, Place] = {}
        self._covers: dict[str, dict[Target, Cover]] = {}
        self._sites: dict[tuple[object, ...], Site] = {}
        self._loose_sites: dict[tuple[Root, bool], dict[Target, Site]] = {}
        self._ways_to_roots: set[str] = set()
        self.discovery = Discovery(disk)
        # Configs and baselines that do not count, because they lie in a skill's folder.
        self.disregarded: list[str] = []
        self._outside = Place(projects[0] if projects else home or "", config or Config())
        for project in projects or [self._outside.project]:
            self._register_project(project)
        if projects:
            self._outside = self._outside._replace(config=self.at(projects[0]).config)

    def at(self, folder: str) -> Place:
        place = self._places.get(folder)
        if place is None:
            unknown = []
            for step in lineage(folder):
                if place := self._places.get(step):
                    break
                unknown.append(step)
            for step in reversed(unknown):
                place = self._places[step] = self._enter(step, place or self._outside)
        assert place is not None
        return place

    def leads_to_root(self, folder: str) -> bool:
        return folder in self._ways_to_roots

    def environment(self, project: str) -> Environment:
        return Environment(self.disk, self.agent_configs, project, *self._user, is_live=self._is_live)

    def project_site(self, target: Target, project: str) -> Site:
        key = (target, project)
        if key not in self._sites:
            env = self.environment(project)
            self._sites[key] = Site(target, env, target.roots(env), self.discovery)
        return self._sites[key]

    def folders_of_user(self, project: str) -> list[str]:
        """The user's own skills roots that exist."""
        roots = (root for target in TARGETS.values() for root in self.project_site(target, project).roots)
        return sorted({root.path for root in roots if root.scope == "user" and os.path.isdir(root.path)})

    def library_of(self, skill_folder: str) -> Root:
        """The root that a loose skill would be in if it were installed, together with its sibling folders."""
        # What lies beside a repository is no part of its library.
        if self.disk.listing(skill_folder).has(".git") or skill_folder.count("/") < 2:
            return Root(skill_folder, "loose", _LONE_SKILL)
        return Root(parent(skill_folder), "loose", _LIBRARY)

    def loose_sites(
        self, library: Root, targets: Sequence[Target], *, is_guessed: bool = False
    ) -> list[Site]:
        sites = self._loose_sites.setdefault((library, is_guessed), {})
        for target in targets:
            if target not in sites:
                env = self.environment(self.at(library.path).project)
                sites[target] = Site(target, env, [library], self.discovery, is_guessed=is_guessed)
        return [sites[target] for target in targets]

    def _enter(self, folder: str, place: Place) -> Place:
        base, _, name = folder.rpartition("/")
        if name in AGENT_FOLDERS:
            self._register_agent_folder(base, name)
        listing = self.disk.listing(folder)
        has_signs = not (_SIGNS.isdisjoint(listing.folders) and _SIGNS.isdisjoint(listing.files))
        is_repository = has_signs and listing.has(".git")
        # A skill that is cloned into a project, or lies in its root, is still only a part of it.
        is_part = place.is_in_repository or bool(place.covers)
        if (is_repository and (not is_part or self._holds_project(folder))) or (
            folder in self._projects and not is_part
        ):
            place = place._replace(is_in_skill=False)
        elif (has_signs or listing.folders) and self._is_skill_folder(folder):
            place = place._replace(is_in_skill=True)
        if is_repository:
            place = self._enter_repository(folder, place)
        elif folder in self._projects and not is_within(folder, place.project):
            place = place._replace(project=folder)
        if has_signs and (folder == place.project or folder != self._real_home):
            place = self._with_settings_in(folder, place)
            self._register_plugins(folder)
        if covers := self._covers.get(folder):
            # The innermost root decides, unless it takes only some of the files below it.
            outer = () if all(cover.root.walk.exclusive for cover in covers.values()) else place.covers
            place = place._replace(covers=(*outer, *covers.values()))
        return place

    def _enter_repository(self, top: str, outer: Place) -> Place:
        self._register_project(top)
        if outer.is_in_skill:
            return outer._replace(project=top, baseline=outer.baseline_path)
        # Nothing above a repository has a say in it, except a root that it is cloned into.
        config = self._outside.config if top not in self._projects else self._fixed_config or Config()
        return Place(top, config, outer.covers, is_in_repository=top != self._real_home)

    def _is_skill_folder(self, folder: str) -> bool:
        has_skill = LOWER_SKILL_FILE in map(str.lower, self.disk.listing(folder).files)
        return has_skill and not is_within(self._real_home, folder)

    def _holds_project(self, folder: str) -> bool:
        return any(is_within(project, folder) for project in self._projects)

    def _with_settings_in(self, folder: str, place: Place) -> Place:
        listing = self.disk.listing(folder)
        present = [name for name in (*CONFIG_FILES, BASELINE_FILE) if name in listing.files]
        if place.is_in_skill:
            paths = (f"{folder}/{name}" for name in present)
            self.disregarded += [
                path
                for path in paths
                if not path.endswith(PYPROJECT) or mentions_our_table(self.disk.read(path))
            ]
            return place
        baseline = f"{folder}/{BASELINE_FILE}" if BASELINE_FILE in present else place.baseline
        return place._replace(config=self._config_in(folder) or place.config, baseline=baseline)

    def _config_in(self, folder: str) -> Config | None:
        for name in CONFIG_FILES if self._fixed_config is None else ():
            if name in self.disk.listing(folder).files and (
                config := read_config(f"{folder}/{name}", self.disk)
            ):
                self.configs.append(config)
                return config
        return None

    def _register_project(self, project: str) -> None:
        """The roots that have no telltale folder on their path: configured, relocated and the user's."""
        for target in TARGETS.values():
            site = self.project_site(target, project)
            for root in site.roots:
                if root.scope != "project":
                    self._register(site, root, self._user[0] if root.scope == "user" else None)

    def _register_agent_folder(self, base: str, name: str) -> None:
        if base == self._user[0] and base not in self._projects:
            return
        # The user's own skills are loaded as the user's, even when nothing else at home is read.
        is_home = base == self._real_home != self._user[0]
        for target in TARGETS.values():
            user_roots = [root for root in target.user_roots if is_within(root, name)]
            if not is_home and any(is_within(root, name) for root in target.project_roots):
                site = self.project_site(target, base)
            elif any(is_home or target.owns(root) for root in user_roots):
                # A home folder's layout may also be kept somewhere else, as in a repository of dotfiles.
                env = Environment(self.disk, self.agent_configs, base, base, is_live=self._is_live)
                site = Site(target, env, target.roots(env), self.discovery)
            else:
                continue
            for root in site.roots:
                if is_within(root.path, f"{base}/{name}"):
                    self._register(site, root, base)

    def _register_plugins(self, folder: str) -> None:
        listing = self.disk.listing(folder)
        for manifest, target in _MANIFESTS:
            key = (target, folder, "plugin")
            if key in self._sites or not listing.has(manifest.partition("/")[0]):
                continue
            if os.path.isfile(f"{folder}/{manifest}"):
                env = self.environment(folder)
                site = self._sites[key] = Site(target, env, target.plugin_roots(folder, env), self.discovery)
                for root in site.roots:
                    self._add_cover(Cover(site, root, f"in a plugin with `{manifest}`"))

    def _register(self, site: Site, root: Root, base: str | None) -> None:
        """`base` is the project or home folder that the root's usual path starts from."""
        target = site.target
        if base is None or not is_within(root.path, base):
            why: str | None = "in a folder that its settings name"
        elif target.owns(relative := shown(root.path, base)):
            why = f"in `{relative}`"
        else:
            sign = next((own for own in target.own_folders if os.path.isdir(f"{base}/{own}")), None)
            why = sign and f"in `{relative}`, with `{sign}` present"
        self._add_cover(Cover(site, root, why))

    def _add_cover(self, cover: Cover) -> None:
        if cover.root.path not in self._covers:
            self._ways_to_roots.update(lineage(cover.root.path))
        self._covers.setdefault(cover.root.path, {}).setdefault(cover.site.target, cover)
