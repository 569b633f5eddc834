"""Patterns in the syntax of .gitignore, and the files that git ignores."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from skill_lsp.document.disk import Disk
from skill_lsp.document.lines import BOM

NEVER_ENTERED = (".git", "node_modules")


def path_matcher(patterns: Iterable[str]) -> Callable[[str], bool | None]:
    """A test of a relative path: True if it matches, False if a `!` pattern takes it back, else None."""
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec([], backend="simple")
    for pattern in patterns:
        # git also passes over a pattern that it cannot read.
        with suppress(ValueError):
            spec += GitIgnoreSpec.from_lines([pattern], backend="simple")
    return lambda path: spec.check_file(path).include


class GitIgnores(NamedTuple):
    """The ignore files that apply in one folder, innermost first."""

    files: tuple[tuple[str, Callable[[str], bool | None]], ...] = ()

    def entering(self, folder: str, disk: Disk) -> "GitIgnores":
        listing = disk.listing(folder)
        is_repository = listing.has(".git")
        if not is_repository and ".gitignore" not in listing.files:
            return self
        files = () if is_repository else self.files
        for name in [".git/info/exclude"] * is_repository + [".gitignore"]:
            lines = disk.read(f"{folder}/{name}").text.removeprefix(BOM).splitlines()
            if patterns := [line for line in lines if line.strip() and not line.startswith("#")]:
                files = ((folder, path_matcher(patterns)), *files)
        return GitIgnores(files)

    def ignores(self, path: str) -> bool:
        """A folder's path ends in `/`."""
        for folder, matcher in self.files:
            if (verdict := matcher(path[len(folder) + 1 :])) is not None:
                return verdict
        return False
