"""What git ignores, for a walk that may cross several repositories."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from skill_lsp.files.disk import Disk
from skill_lsp.files.git import EXCLUDES, ignored_paths, is_repository
from skill_lsp.files.paths import common_folder, is_within, lineage
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.text.records import NamedTuple

NEVER_ENTERED = (".git", "node_modules")
_IGNORE_FILE = ".gitignore"


class Ignored(NamedTuple):
    """What is ignored in one folder and below it."""

    # None until git has been asked.
    paths: Collection[str] | None = None
    is_repository: bool = False

    def has(self, path: str) -> bool:
        return self.paths is not None and path in self.paths


class GitIgnores:
    """Git is asked once for each repository, and only about the part of it that the walks start in."""

    def __init__(self, disk: Disk, starts: Sequence[str]) -> None:
        self._disk = disk
        self._common = common_folder(starts)
        self._answers: dict[str, Collection[str]] = {}

    def at_start(self, folder: str, project: str) -> Ignored:
        """A folder that is named is walked whole, even if git ignores it."""
        above = [step for step in lineage(folder) if is_within(step, project)]
        ignored = Ignored()
        for step in reversed(above[1:]):
            ignored = self.entering(step, ignored, step)
        return Ignored((), ignored.is_repository) if any(map(ignored.has, above)) else ignored

    def entering(self, folder: str, outer: Ignored, start: str) -> Ignored:
        """`start` is where the walk began, which serves as the top outside a repository."""
        listing = self._disk.listing(folder)
        if _IGNORE_FILE in listing.files:
            self._disk.depend_on(f"{folder}/{_IGNORE_FILE}")
        if listing.has(".git"):
            self._disk.depend_on(f"{folder}/{EXCLUDES}")
            # Git passes over a `.git` that is not a repository, so only the project's own counts.
            if is_repository(folder) or (
                is_within(start, folder) and self._disk.exists(f"{folder}/{EXCLUDES}")
            ):
                return Ignored(self._ask(folder), is_repository=True)
        if outer.paths is None and _IGNORE_FILE in listing.files:
            return Ignored(self._ask(start))
        return outer

    def hides_skill(self, folder: str, name: str, ignored: Ignored) -> bool:
        """A skill that was only downloaded cannot hide itself with an ignore file of its own."""
        if (
            not ignored.is_repository
            and name == SKILL_FILE
            and _IGNORE_FILE in self._disk.listing(folder).files
        ):
            return False
        return ignored.has(f"{folder}/{name}")

    def _ask(self, top: str) -> Collection[str]:
        if top not in self._answers:
            self._answers[top] = self._ask_afresh(top)
        return self._answers[top]

    def _ask_afresh(self, top: str) -> Collection[str]:
        if self._common != top and is_within(self._common, top):
            # Git fails if it is asked about a path deep in an ignored folder.
            with suppress(OSError):
                return ignored_paths(top, self._common, must_answer=True)
        return self._disk.ignored_in(top)
