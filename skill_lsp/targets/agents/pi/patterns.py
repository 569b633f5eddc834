"""The patterns that keep a skill from Pi: those in its settings, and those in ignore files."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from skill_lsp.files.globs import glob_matcher
from skill_lsp.files.ignore_patterns import pattern_matcher
from skill_lsp.files.paths import name_of, parent, shown
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate
from skill_lsp.targets.environment import Environment

_glob = lru_cache(maxsize=256)(glob_matcher)
_ignore_rules = lru_cache(maxsize=64)(pattern_matcher)


def allows(patterns: Sequence[str], base: str, path: str, home: str | None) -> bool:
    """`-path` beats `+path`, which beats `!glob`. If there are plain globs, one of them must match."""
    paths = [path, parent(path)] if name_of(path) == SKILL_FILE else [path]
    exact = [*paths, *(shown(one, base) for one in paths)]
    by_mark: dict[str, list[str]] = {"-": [], "+": [], "!": [], "": []}
    for pattern in patterns:
        mark = pattern[:1] if pattern[:1] in by_mark else ""
        rest = pattern.removeprefix(mark)
        by_mark[mark].append(home + rest[1:] if home and rest.startswith("~/") else rest)

    def is_named(mark: str) -> bool:
        return any(named.removeprefix("./") in exact for named in by_mark[mark])

    def is_matched(mark: str) -> bool:
        globs = tuple(glob for glob in by_mark[mark] if not glob.startswith("./"))
        return any(map(_glob(globs), [*exact, *map(name_of, paths)]))

    if is_named("-"):
        return False
    return is_named("+") or (not is_matched("!") and (not by_mark[""] or is_matched("")))


def ignoring_file(candidate: Candidate, files: Sequence[str], env: Environment) -> str | None:
    """Which of the ignore files hides the skill. They are relative to its root, and outermost first."""
    rules: tuple[str, ...] = ()
    culprit = None
    for file in files:
        rules += tuple(_rules_in(env.disk.read(f"{candidate.root.path}/{file}").text, parent(file)))
        culprit = (culprit or file) if _is_ignored(candidate.parts, _ignore_rules(rules)) else None
    return culprit


def _rules_in(text: str, folder: str) -> Iterator[str]:
    """Pi puts the folder before each rule, so only the root's own rules can match at any depth."""
    prefix = f"{folder}/" if folder else ""
    for line in text.splitlines():
        if line.strip() and not line.strip().startswith("#"):
            mark = "!" if line.startswith("!") else ""
            yield (mark + prefix + line.removeprefix("!").removeprefix("/")).lower()


def _is_ignored(parts: tuple[str, ...], matches: Callable[[str], bool]) -> bool:
    """An ignored folder is never entered, so no rule can bring back what is in it."""
    folders = ("/".join(parts[:depth]) + "/" for depth in range(1, len(parts)))
    return any(matches(path.lower()) for path in (*folders, "/".join(parts)))
