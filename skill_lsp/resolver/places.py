"""What kind of place each folder is: its project, its config, and the agents' roots that cover it."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from skill_lsp.document.disk import Disk
from skill_lsp.document.paths import absolute, is_within, lineage, parent, shown
from skill_lsp.resolver.config import CONFIG_FILES, Config, read_config
from skill_lsp.resolver.discover import candidates_in
from skill_lsp.resolver.site import Site
from skill_lsp.targets.base import Target
from skill_lsp.targets.environment import Configs, Environment
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.roots import Root, Walk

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


def home_folder() -> str:
    return absolute(os.path.expanduser("~"))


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
    ) -> None:
        """`config` replaces all config files."""
        self.disk = disk
        self.agent_configs = Configs(disk)
        self.configs = [config] if config else []
        self._projects = projects
        self._user = home, variables
        self._is_live = is_live
        self._fixed_config = config
        self._places: dict[str, Place] = {}
        self._covers: dict[str, dict[Target, Cover]] = {}
        self._sites: dict[tuple[object, ...], Site] = {}
        self._loose_sites: dict[tuple[Root, bool], dict[Target, Site]] = {}
        self.discover = cache(lambda root: list(candidates_in(root, disk)))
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
        return any(is_within(root, folder) for root in self._covers)

    def environment(self, project: str) -> Environment:
        return Environment(self.disk, self.agent_configs, project, *self._user, is_live=self._is_live)

    def project_site(self, target: Target, project: str) -> Site:
        key = (target, project)
        if key not in self._sites:
            env = self.environment(project)
            self._sites[key] = Site(target, env, target.roots(env), self.discover)
        return self._sites[key]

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
                sites[target] = Site(target, env, [library], self.discover, is_guessed=is_guessed)
        return [sites[target] for target in targets]

    def _enter(self, folder: str, place: Place) -> Place:
        base, _, name = folder.rpartition("/")
        if name in AGENT_FOLDERS:
            self._register_agent_folder(base, name)
        listing = self.disk.listing(folder)
        has_signs = not (_SIGNS.isdisjoint(listing.folders) and _SIGNS.isdisjoint(listing.files))
        if has_signs and listing.has(".git"):
            # Nothing above a repository has a say in it, except a root that it is cloned into.
            config = self._outside.config if folder not in self._projects else self._fixed_config or Config()
            place = Place(folder, config, place.covers)
            self._register_project(folder)
        elif folder in self._projects and not is_within(folder, place.project):
            place = place._replace(project=folder)
        if has_signs and (folder == place.project or folder != home_folder()):
            place = place._replace(config=self._config_in(folder) or place.config)
            if BASELINE_FILE in listing.files:
                place = place._replace(baseline=f"{folder}/{BASELINE_FILE}")
            self._register_plugins(folder)
        if covers := self._covers.get(folder):
            # The innermost root decides, unless it takes only some of the files below it.
            outer = () if all(cover.root.walk.exclusive for cover in covers.values()) else place.covers
            place = place._replace(covers=(*outer, *covers.values()))
        return place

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
        for target in TARGETS.values():
            if any(is_within(root, name) for root in target.project_roots):
                site = self.project_site(target, base)
            elif any(is_within(root, name) and target.owns(root) for root in target.user_roots):
                # A home folder's layout, kept somewhere else, as in a repository of dotfiles.
                env = Environment(self.disk, self.agent_configs, base, base, is_live=self._is_live)
                site = Site(target, env, target.roots(env), self.discover)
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
                site = self._sites[key] = Site(target, env, target.plugin_roots(folder, env), self.discover)
                for root in site.roots:
                    cover = Cover(site, root, f"in a plugin with `{manifest}`")
                    self._covers.setdefault(root.path, {}).setdefault(target, cover)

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
        self._covers.setdefault(root.path, {}).setdefault(target, Cover(site, root, why))
