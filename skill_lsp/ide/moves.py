"""Brings the layout up to date when skills come, go or move, without walking the whole workspace again.

Only the paths that changed are walked. Whatever else rests on listings, such as a target's roots or a
plugin's problems, is worked out again and compared. If it differs, a new snapshot is needed.
"""

from collections.abc import Collection, Iterable, Sequence

from skill_lsp.files.paths import all_within, is_within, name_of, parent, shown
from skill_lsp.ide.tracked_disk import LAYOUT, SETTINGS_SUFFIXES, TrackedDisk
from skill_lsp.resolver.layout import AGENT_FOLDERS, Layout
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.discovery.repository import LIBRARY
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, Candidate
from skill_lsp.text.records import NamedTuple


class NeedsNewSnapshot(Exception):
    """More has changed than can be followed. The half-updated snapshot must be discarded."""


class Moves(NamedTuple):
    """Files are known by their real paths."""

    # The files that have come, gone or moved, and of them those that the workspace now has.
    reals: set[str]
    files: list[SkillFile]
    # The skill sets whose roots have changed inside, with those of the files that were or are in them.
    by_set: dict[SkillSet, set[str]]
    # The skills and manifests whose findings may have changed with that.
    dependent: set[str]


def places_of(entries: Iterable[str], layout: Layout, folders: Sequence[str]) -> list[str]:
    """The outermost paths to walk again, for entries that have come or gone in their folders.

    Raises NeedsNewSnapshot if one may hold a config, a subagent or a root, and not only skills.
    """
    places: list[str] = []
    paths = {parent(entry) if name_of(entry).lower() == LOWER_SKILL_FILE else entry for entry in entries}
    for path in sorted(paths, key=lambda path: path.split("/")):
        if not (places and is_within(path, places[-1])):
            places.append(path)
    is_plain = all(_holds_only_skills(place, layout, folders) for place in places)
    if not is_plain or layout.has_markers_in(places):
        raise NeedsNewSnapshot
    return places


def _holds_only_skills(place: str, layout: Layout, folders: Sequence[str]) -> bool:
    name = name_of(place).lower()
    if (
        name.startswith(".")
        or name == LIBRARY
        or name.endswith(SETTINGS_SUFFIXES)
        or layout.leads_to_root(place)
    ):
        return False
    roots = [enclosing.root for enclosing in layout.at(parent(place)).enclosing_roots]
    plugins = {root.plugin for root in roots if root.plugin}
    if any(is_within(place, path) or is_within(path, place) for one in plugins for path in one.agents):
        return False
    # A plugin that is one skill has its other parts in its root.
    roots = [root for root in roots if not (root.plugin and root.plugin.folder == root.path)]
    if roots:
        return all(AGENT_FOLDERS.isdisjoint(shown(place, root.path).split("/")) for root in roots)
    return (
        not layout.publications.plugins_above(place)
        and AGENT_FOLDERS.isdisjoint(place.split("/"))
        and any(is_within(parent(place), folder) for folder in folders)
        and not all_within(folders, [place])
    )


def follow(places: Sequence[str], workspace: Workspace, disk: TrackedDisk, folders: Sequence[str]) -> Moves:
    layout = workspace.layout
    if layout.discovery.closed_links:
        raise NeedsNewSnapshot
    readers = disk.forget_below(places)
    with disk.reading_for(LAYOUT):
        by_set = layout.walk_again(places)
        if by_set is None:
            raise NeedsNewSnapshot
        candidates = {candidate for affected in by_set.values() for candidate in affected}
        files = workspace.files_in(folders, only=places)
        reals = {*(candidate.real for candidate in candidates), *(file.real for file in files)}
        # Links from elsewhere can lead to the same files.
        aliases = {alias for real in reals for alias in disk.aliases(real)}
        if len(all_within(aliases, places)) < len(aliases):
            files = [
                file for file in workspace.files_in(folders, only=[*places, *aliases]) if file.real in reals
            ]
    if layout.has_markers_in(places) or any(LAYOUT in readers[real] for real in readers.keys() - reals):
        raise NeedsNewSnapshot
    workspace.neighbours.forget_moved(reals, by_set)
    candidates.update(candidate for file in files for candidate in file.candidates)
    dependent = {reader for several in readers.values() for reader in several}
    for place in places:
        dependent.update(disk.readers.of(disk.real(parent(place))))
        # A manifest says what is not shipped.
        dependent.update(
            disk.real(manifest.path) for _, _, manifest in layout.publications.files_above(place)
        )
    for name in _names_of(candidates, workspace) | _paths_now_in(places, disk):
        dependent.update(disk.name_readers.of(name))
    in_sets = {
        skill_set: {candidate.real for candidate in affected} for skill_set, affected in by_set.items()
    }
    return Moves(reals, files, in_sets, dependent)


def _names_of(candidates: Collection[Candidate], workspace: Workspace) -> set[str]:
    """The names under which other skills may have looked for these candidates."""
    names = {SKILL_FILE} if candidates else set()
    for candidate in candidates:
        names |= {name_of(candidate.folder), *workspace.neighbours.names_of(candidate)}
    return names | workspace.neighbours.typos_for({candidate.default_name for candidate in candidates})


def _paths_now_in(places: Iterable[str], disk: TrackedDisk) -> set[str]:
    """The relative paths that skills have looked for in sibling folders, and that a place now has."""
    found = set()
    for place in places:
        if names := disk.names(place):
            likely = [path for path in disk.name_readers if path.partition("/")[0] in names]
            found |= {path for path in likely if disk.exists(f"{place}/{path}")}
    return found
