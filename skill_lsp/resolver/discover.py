"""Finds the files in a root that are, or were meant to be, skills."""

import re
from collections.abc import Iterator

from skill_lsp.document.disk import Disk, Listing
from skill_lsp.document.paths import is_within
from skill_lsp.resolver.ignore import NEVER_ENTERED
from skill_lsp.targets.roots import LOWER_SKILL_FILE, SKILL_FILE, Candidate, Root

# How far past the agent's own depth to look for skills that it misses.
_EXTRA_DEPTH = 5
_MAX_DEPTH = 64
_SKILL_LIKE = r"(?i)skills?\.(?:md|markdown|mdx)(?:\.md|\.txt)?"


def candidates_in(root: Root, disk: Disk) -> Iterator[Candidate]:
    """Depth first, in the order of their paths. Includes those that the root's walk would miss."""
    walk = root.walk
    reach = min(max(walk.max_depth, walk.flat_depth) + _EXTRA_DEPTH * walk.exclusive, _MAX_DEPTH)
    skipped = NEVER_ENTERED if walk.max_depth <= 1 or "node_modules" in walk.skipped_folders else (".git",)
    followed: set[str] = set()

    def visit(folder: str, parts: tuple[str, ...]) -> Iterator[Candidate]:
        listing = disk.listing(folder)
        found = [
            Candidate.at(f"{folder}/{name}", root, (*parts, name), disk, is_doubtful)
            for name, is_doubtful in _skill_files(root, parts, listing)
        ]
        for name in listing.folders if len(parts) < reach else ():
            if name in skipped or name == SKILL_FILE:
                continue
            path = f"{folder}/{name}"
            if name in listing.links:
                real = disk.real(path)
                if real in followed or is_within(disk.real(folder), real):
                    continue
                followed.add(real)
            while found and found[0].parts[-1] < name:
                yield found.pop(0)
            yield from visit(path, (*parts, name))
        yield from found

    return visit(root.path, ())


def _skill_files(root: Root, parts: tuple[str, ...], listing: Listing) -> Iterator[tuple[str, bool]]:
    """Each name in one folder that may be a skill, and whether only its text can tell."""
    walk = root.walk
    if root.scope == "loose" and len(parts) < walk.min_depth:
        return
    has_skill = listing.has(SKILL_FILE) or SKILL_FILE in listing.dangling
    if has_skill:
        yield SKILL_FILE, False
        if parts and not walk.flat and (not walk.any_case or root.scope == "loose"):
            return
    for name in listing.files:
        if name == SKILL_FILE:
            continue
        lowered = name.lower()
        if walk.takes_flat((*parts, name)):
            yield name, False
        elif lowered == LOWER_SKILL_FILE and (walk.any_case or not has_skill):
            yield name, root.scope == "loose" or (not walk.any_case and len(parts) != 1)
        elif (
            walk.exclusive and walk.kind == "skill" and lowered.endswith((".md", ".markdown", ".mdx", ".txt"))
        ):
            is_misnamed = len(parts) == 1 and (
                lowered == f"{parts[0].lower()}.md" or re.fullmatch(_SKILL_LIKE, name)
            )
            if not parts or (is_misnamed and not has_skill):
                yield name, True
    if not parts and walk.exclusive:
        yield from ((name, False) for name in listing.dangling if name != SKILL_FILE)
