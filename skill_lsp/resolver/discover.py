"""Finds the files in a root that are, or were meant to be, skills."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import product

from skill_lsp.files.disk import Disk, Listing
from skill_lsp.files.paths import common_folder, is_link, is_within, lineage, shown
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, SKILL_SUFFIXES, Candidate, Root
from skill_lsp.targets.target import Target

# How far past the agent's own depth to look for skills that it misses.
_EXTRA_DEPTH = 5
_MAX_DEPTH = 64
_MODULES = "node_modules"
_SKILL_LIKE = f"(?i)skills?(?:{'|'.join(map(re.escape, SKILL_SUFFIXES))}){{1,2}}"


class FoundFiles:
    """One root's files, in the order of the walk."""

    def __init__(self, candidates: list[Candidate], links: dict[str, str]) -> None:
        self.candidates = candidates
        # The real path of each link to a folder that the walk met.
        self.links = links

    @cached_property
    def paths(self) -> list[str]:
        """In code point order."""
        return sorted(candidate.path for candidate in self.candidates)

    def at(self, real: str) -> list[Candidate]:
        last, earlier = self._positions
        if real in earlier:
            return self.among([real])
        return [self.candidates[last[real]]] if real in last else []

    def among(self, reals: Collection[str]) -> list[Candidate]:
        """Those with one of these real paths, in time that does not grow with the root."""
        return [self.candidates[position] for position in self.positions_of(reals)]

    def positions_of(self, reals: Collection[str]) -> list[int]:
        last, earlier = self._positions
        found = [last[real] for real in reals if real in last]
        found += [position for real in reals for position in earlier.get(real, ())]
        return sorted(found)

    @cached_property
    def _positions(self) -> tuple[dict[str, int], dict[str, list[int]]]:
        """By real path, the last position, and any earlier ones where links lead to one file."""
        last = {candidate.real: position for position, candidate in enumerate(self.candidates)}
        earlier: dict[str, list[int]] = {}
        if len(last) < len(self.candidates):
            for position, candidate in enumerate(self.candidates):
                if last[candidate.real] != position:
                    earlier.setdefault(candidate.real, []).append(position)
        return last, earlier


class Discovery:
    """Walks each root once, however many agents and projects share it."""

    def __init__(self, disk: Disk, projects: Sequence[str]) -> None:
        self._disk = disk
        self._projects = projects
        self._found: dict[Root, FoundFiles] = {}
        self._ranked: dict[Root, dict[Target, list[Candidate]]] = {}
        # Linked folders whose files were left unread, because the link leaves the project.
        self.closed_links: set[str] = set()

    def files(self, root: Root) -> FoundFiles:
        if (found := self._found.get(root)) is None:
            found = self._found[root] = self._walk(root)
        return found

    def paths_in(self, root: Root) -> list[str]:
        return self.files(root).paths

    def ranked(self, target: Target, root: Root) -> list[Candidate]:
        """The root's files, in the order in which the target ranks them."""
        by_target = self._ranked.setdefault(root, {})
        if target not in by_target:
            by_target[target] = target.in_rank_order(self.files(root).candidates)
        return by_target[target]

    def walk_again(self, places: Collection[str]) -> dict[Root, set[Candidate]] | None:
        """After files have come or gone at or below these paths.

        For each root that holds one or is inside one, gives the old and new files that are affected.
        None if an agent's root has gained its first file or lost its last.
        """
        affected: dict[Root, set[Candidate]] = {}
        for place, root in product(places, list(self._found)):
            before = self._found[root]
            if is_within(root.path, place):
                after = self._walk(root)
                files = {*before.candidates, *after.candidates}
            elif is_within(place, root.path):
                after, files = self._walk_part(root, before, place)
            else:
                continue
            if root.scope != "loose" and bool(before.candidates) != bool(after.candidates):
                return None
            self._found[root] = after
            self._ranked.pop(root, None)
            affected.setdefault(root, set()).update(files)
        return affected

    def _walk_part(self, root: Root, before: FoundFiles, place: str) -> tuple[FoundFiles, set[Candidate]]:
        """Only the root's entry that holds the place, unless that can alter the rest."""
        name = shown(place, root.path).partition("/")[0]
        entry, part = f"{root.path}/{name}", self._walk(root, name)
        other_links = {link: real for link, real in before.links.items() if not is_within(link, entry)}
        own_links = {*part.links.values(), *map(before.links.get, before.links.keys() - other_links.keys())}
        names = [candidate.parts[0] for candidate in before.candidates]
        listing = self._disk.listing(root.path)
        # The root's own `SKILL.md` and dead links are out of order. Only the first link to a folder counts.
        is_in_order = not (listing.dangling or listing.kind_of(SKILL_FILE)) and names == sorted(names)
        if is_in_order and own_links.isdisjoint(other_links.values()):
            start, end = bisect_left(names, name), bisect_right(names, name)
            old, new = before.candidates[start:end], part.candidates
            candidates = before.candidates[:start] + new + before.candidates[end:]
            after = FoundFiles(candidates, other_links | part.links)
        else:
            after = self._walk(root)
            old, new = before.candidates, after.candidates
        return after, (set(old) ^ set(new)) | {found for found in old if is_within(found.path, place)}

    def _walk(self, root: Root, only: str | None = None) -> FoundFiles:
        """With `only`, just that entry of the root."""
        links: dict[str, str] = {}
        found = _walk(root, self._disk, links, only)
        if only is not None:
            found = (candidate for candidate in found if candidate.parts[0] == only)
        if root.scope != "loose":
            found = map(self._as_seen_from_project, found)
        return FoundFiles(list(filter(self._may_show, found)), links)

    def _as_seen_from_project(self, candidate: Candidate) -> Candidate:
        """An agent that is started in a skill's example project loads that project's own skills."""
        owner, root = candidate.resource_of, candidate.root.path
        if owner and any(len(common_folder([project, root])) > len(owner) for project in self._projects):
            return candidate._replace(resource_of=None)
        return candidate

    def _may_show(self, candidate: Candidate) -> bool:
        """If a linked folder leaves the project, not even the names of its files are shown."""
        if not candidate.is_flat or self._disk.access.may_read(candidate.path, candidate.real):
            return True
        links = [step for step in lineage(candidate.folder) if is_link(step)]
        leaving = next((link for link in reversed(links) if not self._disk.may_write(link)), None)
        if leaving and not candidate.is_doubtful:
            self.closed_links.add(leaving)
        return leaving is None


def _walk(root: Root, disk: Disk, links: dict[str, str], only: str | None) -> Iterator[Candidate]:
    """Depth first, in the order of their paths. Includes those that the root's walk would miss.

    It adds the links to folders that it meets to `links`. With `only`, it enters no other folder of the root.
    """
    if root.only:
        return iter([Candidate.at(f"{root.path}/{root.only}", root, (root.only,), disk)])
    walk = root.walk
    extra_depth = _EXTRA_DEPTH if walk.exclusive else 0
    max_depth = min(max(walk.max_depth, walk.flat_depth) + extra_depth, _MAX_DEPTH)
    followed: set[str] = set()

    def visit(folder: str, parts: tuple[str, ...], searched: Root) -> Iterator[Candidate]:
        listing = disk.listing(folder)
        if walk.flat_needs and SKILL_FILE in listing.files:
            searched = root._replace(walk=walk._replace(flat=()))
        found = deque(
            Candidate.at(f"{folder}/{name}", root, (*parts, name), disk, is_doubtful)
            for name, is_doubtful in _skill_files(searched, parts, listing)
        )
        subfolders = listing.folders if len(parts) < max_depth else ()
        if only is not None and not parts:
            subfolders = (only,) if only in subfolders else ()
        for name in subfolders:
            path = f"{folder}/{name}"
            if name in (".git", SKILL_FILE):
                continue
            if name == _MODULES and not _enters_modules(root, path, len(parts) + 1, disk):
                continue
            if name in listing.links:
                real = links[path] = disk.real(path)
                if real in followed or is_within(disk.real(folder), real):
                    continue
                followed.add(real)
            while found and found[0].parts[-1] < name:
                yield found.popleft()
            yield from visit(path, (*parts, name), searched)
        yield from found

    return visit(root.path, (), root)


def _enters_modules(root: Root, folder: str, depth: int, disk: Disk) -> bool:
    """A `node_modules` can be huge, so it is searched only if the agent would find skills in it."""
    walk = root.walk
    if _MODULES in walk.skipped_folders or root.scope == "loose":
        return False
    return walk.max_depth > 1 or (depth == walk.max_depth and disk.listing(folder).has(SKILL_FILE))


def _skill_files(root: Root, parts: tuple[str, ...], listing: Listing) -> Iterator[tuple[str, bool]]:
    """Each name in one folder that may be a skill, and whether only its text can tell."""
    walk = root.walk
    if root.scope == "loose" and len(parts) < walk.min_depth:
        return
    has_skill = listing.has(SKILL_FILE) or SKILL_FILE in listing.dangling
    if has_skill:
        yield SKILL_FILE, False
        if (parts or walk.flat_needs) and not walk.flat and (not walk.any_case or root.scope == "loose"):
            return
    for name in listing.files:
        if name == SKILL_FILE:
            continue
        lowered = name.lower()
        if walk.takes_flat((*parts, name)):
            yield name, bool(walk.flat_needs)
        elif lowered == LOWER_SKILL_FILE and (walk.any_case or not has_skill):
            yield name, root.scope == "loose" or (not walk.any_case and len(parts) != 1)
        elif walk.exclusive and walk.kind == "skill" and lowered.endswith(SKILL_SUFFIXES):
            is_misnamed = len(parts) == 1 and (
                lowered == f"{parts[0].lower()}.md" or re.fullmatch(_SKILL_LIKE, name)
            )
            if not parts or (is_misnamed and not has_skill):
                yield name, True
    if not parts and walk.exclusive:
        yield from ((name, False) for name in listing.dangling if name != SKILL_FILE)
