"""Lines in the syntax of .gitignore, matched against relative paths. A folder's path ends in `/`.

A pattern that matches a folder matches all that is in it, and a later `!` can exclude any of it again.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate

from skill_lsp.files.globs import MAX_GLOB_LENGTH, compiled_glob


class _Pattern:
    def __init__(self, written: str, group: int) -> None:
        self.group = group
        self.is_negated = written.startswith("!")
        self.is_for_folders = written.endswith("/")
        body = written.removeprefix("!").removesuffix("/")
        self.is_usable = 0 < len(body) <= MAX_GLOB_LENGTH and not written.startswith("#")
        self._glob = body.removeprefix("/") if "/" in body else f"**/{body}"
        if written.endswith("/**/"):
            self._glob = self._glob.removesuffix("/**")

    @cached_property
    def names(self) -> list[str]:
        """Names of files or folders that are in every path that it matches."""
        if "[" in self._glob or "\\" in self._glob:
            return []
        return [name for name in self._glob.split("/") if name and "*" not in name and "?" not in name]

    @cached_property
    def match(self) -> Callable[[str], bool]:
        return compiled_glob(self._glob, has_braces=False)


class PatternGroups:
    """Lists of patterns, each judged by itself.

    A config can have a list for each skill, so a path is tried only on the patterns whose rarest name it has.
    """

    def __init__(self, groups: Iterable[Iterable[str]]) -> None:
        patterns = (
            _Pattern(line if line.endswith("\\ ") else line.rstrip(), group)
            for group, lines in enumerate(groups)
            for line in lines
        )
        self._patterns = [pattern for pattern in patterns if pattern.is_usable]
        uses = Counter(name for pattern in self._patterns for name in pattern.names)
        # Those with no name are under "".
        self._by_name: dict[str, list[int]] = {}
        for index, pattern in enumerate(self._patterns):
            self._by_name.setdefault(min(pattern.names, key=uses.__getitem__, default=""), []).append(index)

    def matching(self, path: str) -> set[int]:
        """The indexes of the lists that match."""
        *folders, file = path.split("/")
        indexes = [index for name in {"", *folders, file} for index in self._by_name.get(name, ())]
        above = list(accumulate(folders, "{}/{}".format))
        verdicts: dict[int, bool] = {}
        # The lists whose verdict is about the file itself. To negate a folder does not undo that.
        by_name: set[int] = set()
        for pattern in map(self._patterns.__getitem__, sorted(indexes)):
            if file and not pattern.is_for_folders and pattern.match(path):
                verdicts[pattern.group] = not pattern.is_negated
                by_name.add(pattern.group)
            elif not (pattern.is_negated and pattern.group in by_name) and any(map(pattern.match, above)):
                verdicts[pattern.group] = not pattern.is_negated
                by_name.discard(pattern.group)
        return {group for group, is_matched in verdicts.items() if is_matched}


def pattern_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    groups = PatternGroups([patterns])
    return lambda path: bool(groups.matching(path))
