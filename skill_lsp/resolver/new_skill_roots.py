"""Where a new skill has to be so that all of its targets find it."""

import os
from collections.abc import Sequence

from skill_lsp.resolver.layout import Layout
from skill_lsp.targets.discovery.repository import LIBRARY
from skill_lsp.targets.discovery.roots import Root, Walk
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import STANDARD, TARGETS
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple


class NewSkillRoot(NamedTuple):
    root: Root
    # A link to the skill's folder in the first root will do in place of a copy.
    takes_link: bool


def roots_covering(layout: Layout, project: str, targets: Sequence[Target]) -> list[NewSkillRoot]:
    """Few roots, of which each target reads at least one.

    The first is the library if an installer needs it, and else the one that most of the targets read.
    """
    real = layout.disk.real
    usable = {target: roots for target in targets if (roots := roots_for_new_skill(layout, project, target))}
    # One root may be a link to another.
    waiting = {target: {real(root.path): root for root in roots[::-1]} for target, roots in usable.items()}
    chosen = []
    if not usable or any(isinstance(target, Installer) and target.needs_library for target in targets):
        library = Root(f"{project}/{LIBRARY}", "loose", Walk())
        chosen.append(NewSkillRoot(library, takes_link=False))
        waiting = {target: own for target, own in waiting.items() if real(library.path) not in own}
    while waiting:
        best = max(
            (root for target in waiting for root in usable[target]),
            key=lambda root: (root.scope != "user", sum(real(root.path) in own for own in waiting.values())),
        )
        served = [
            waiting.pop(target)[real(best.path)]
            for target in list(waiting)
            if real(best.path) in waiting[target]
        ]
        # A link from the home folder would break when the project is moved.
        takes_link = best.scope != "user" and all(
            root.walk.folder_links and root.walk.outward_links for root in served
        )
        chosen.append(NewSkillRoot(best, takes_link))
    return chosen


def likely_roots(layout: Layout, project: str) -> list[tuple[Target, Root]]:
    """Where a skill for each target would go: first in folders that exist, and then for the common agents."""
    places = [
        (target, roots[0])
        for target in TARGETS.values()
        if (roots := roots_for_new_skill(layout, project, target))
    ]

    def rank(place: tuple[Target, Root]) -> tuple[bool, bool]:
        target, root = place
        is_in_use = root.scope != "user" and os.path.isdir(root.path)
        return not is_in_use, not (target.judges_libraries or target is STANDARD)

    return sorted(places, key=rank)


def roots_for_new_skill(layout: Layout, project: str, target: Target) -> list[Root]:
    """Those in the project or, failing that, in the home folder. The target's own root comes first."""
    roots = [root for root in layout.project_set(target, project).roots if root.walk.kind == "skill"]
    in_project = {f"{project}/{relative}": relative for relative in target.locations.project_roots}
    usable = [root for root in roots if root.path in in_project] or [
        root for root in roots if root.scope == "user"
    ]
    return sorted(
        usable,
        key=lambda root: [not t.locations.owns(in_project.get(root.path, "")) for t in (target, STANDARD)],
    )
