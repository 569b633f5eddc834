"""Walks the folders that a user names, for the paths at which there may be a skill."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from skill_lsp.files.paths import all_within, lineage, name_of, parent
from skill_lsp.resolver.ignore import NEVER_ENTERED, GitIgnores
from skill_lsp.resolver.layout import AGENT_FOLDERS, Layout
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, Root


class FolderWalk:
    def __init__(self, layout: Layout, *, has_named_targets: bool) -> None:
        self._layout = layout
        # Then a root counts even if nothing in the project is a sign of its agent.
        self._has_named_targets = has_named_targets
        # Folders that could not be listed, with the reason.
        self.unlisted: dict[str, str] = {}

    def paths_under(self, top: str, git: GitIgnores, only: Sequence[str]) -> Iterator[str]:
        """With `only`, it enters just the folders on the way to those paths, and those below them."""
        # `only_roots` marks a folder that is ignored or linked, and is entered only to reach a root.
        pending = [(top, git.at_start(top, self._layout.at(top).project), False)]
        seen_roots = set()
        ways = {step for path in only for step in lineage(path)}
        if only:
            for folder in all_within(self.unlisted, only):
                del self.unlisted[folder]
        while pending:
            folder, ignored, only_roots = pending.pop()
            context, listing = self._layout.at(folder), self._layout.disk.listing(folder)
            if listing.error:
                self.unlisted[folder] = listing.error
            may_be_named = self._has_named_targets or context.config.document is not None
            roots = [root for _, root, why in context.enclosing_roots if why or may_be_named]
            for root in roots:
                if root not in seen_roots:
                    seen_roots.add(root)
                    yield from self._paths_in_root(root, top)
            names = listing.folders
            if only and not all_within([folder], only):
                on_the_way = sorted(name_of(step) for step in ways if parent(step) == folder)
                names = tuple(name for name in on_the_way if listing.kind_of(name) == "folder")
            if not only_roots:
                ignored = git.entering(folder, ignored, top)
            if not only_roots and not any(root.walk.exclusive for root in roots):
                for name in listing.files + listing.dangling + names:
                    if name.lower() == LOWER_SKILL_FILE and not git.hides_skill(folder, name, ignored):
                        yield f"{folder}/{name}"
            for name in reversed(names):
                path = f"{folder}/{name}"
                if name in NEVER_ENTERED or context.config.excludes(path + "/"):
                    continue
                is_skipped = only_roots or name in listing.links or ignored.has(path)
                if (
                    not is_skipped
                    or (name in AGENT_FOLDERS and not only_roots)
                    or self._layout.leads_to_root(path)
                ):
                    pending.append((path, ignored, is_skipped))

    def _paths_in_root(self, root: Root, top: str) -> list[str]:
        paths = self._layout.discovery.paths_in(root)
        # The paths are sorted, and "0" is the character after "/".
        return paths[bisect_left(paths, top + "/") : bisect_left(paths, top + "0")]
