"""Finds the files in a root that are, or were meant to be, skills."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from functools import cached_property

from skill_lsp.files.disk import Disk, Listing
from skill_lsp.files.paths import is_link, is_within, lineage
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, Candidate, Root
from skill_lsp.targets.target import Target

# How far past the agent's own depth to look for skills that it misses.
_EXTRA_DEPTH = 5
_MAX_DEPTH = 64
_MODULES = "node_modules"
_SKILL_LIKE = r"(?i)skills?\.(?:md|markdown|mdx)(?:\.md|\.txt)?"


class RankedRoot:
    """One root's files, in the order in which one agent ranks them."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.candidates = candidates

    def among(self, reals: Collection[str]) -> list[Candidate]:
        """Those with one of these real paths, in time that does not grow with the root."""
        ranks = sorted(rank for real in reals for rank in self._ranks.get(real, ()))
        return [self.candidates[rank] for rank in ranks]

    @cached_property
    def _ranks(self) -> dict[str, list[int]]:
        ranks: dict[str, list[int]] = {}
        for rank, candidate in enumerate(self.candidates):
            ranks.setdefault(candidate.real, []).append(rank)
        return ranks


class Discovery:
    """Walks each root once, however many agents and projects share it."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._found: dict[Root, list[Candidate]] = {}
        self._paths: dict[Root, list[str]] = {}
        self._ranked: dict[tuple[Target, Root], RankedRoot] = {}
        # Linked folders whose files were left unread, because the link leaves the project.
        self.closed_links: set[str] = set()

    def paths_in(self, root: Root) -> list[str]:
        """In code point order."""
        if root not in self._paths:
            self._paths[root] = sorted(candidate.path for candidate in self._candidates(root))
        return self._paths[root]

    def ranked(self, target: Target, root: Root) -> RankedRoot:
        if (ranked := self._ranked.get((target, root))) is None:
            ranked = self._ranked[target, root] = RankedRoot(target.in_rank_order(self._candidates(root)))
        return ranked

    def _candidates(self, root: Root) -> list[Candidate]:
        if root not in self._found:
            self._found[root] = [found for found in _walk(root, self._disk) if self._may_show(found)]
        return self._found[root]

    def _may_show(self, candidate: Candidate) -> bool:
        """If a linked folder leaves the project, not even the names of its files are shown."""
        if not candidate.is_flat or self._disk.access.may_read(candidate.path, candidate.real):
            return True
        links = [step for step in lineage(candidate.folder) if is_link(step)]
        leaving = next((link for link in reversed(links) if not self._disk.may_write(link)), None)
        if leaving and not candidate.is_doubtful:
            self.closed_links.add(leaving)
        return leaving is None


def _walk(root: Root, disk: Disk) -> Iterator[Candidate]:
    """Depth first, in the order of their paths. Includes those that the root's walk would miss."""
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
        for name in subfolders:
            path = f"{folder}/{name}"
            if name in (".git", SKILL_FILE):
                continue
            if name == _MODULES and not _enters_modules(root, path, len(parts) + 1, disk):
                continue
            if name in listing.links:
                real = disk.real(path)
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
        elif (
            walk.exclusive
            and walk.kind == "skill"
            and lowered.endswith((".md", ".markdown", ".mdx", ".md.txt"))
        ):
            is_misnamed = len(parts) == 1 and (
                lowered == f"{parts[0].lower()}.md" or re.fullmatch(_SKILL_LIKE, name)
            )
            if not parts or (is_misnamed and not has_skill):
                yield name, True
    if not parts and walk.exclusive:
        yield from ((name, False) for name in listing.dangling if name != SKILL_FILE)
