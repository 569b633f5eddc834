"""File globs: what is wrong with one, and what it matches. wcmatch accepts most mistakes silently."""

import re
from collections.abc import Callable, Iterable

from skill_lsp.text.limits import MAX_GLOB_EXPANSIONS

MAX_GLOB_LENGTH = 4096
_MAX_BRACE_DEPTH = 32
# Each expansion is compiled by itself, at about 5 microseconds a character.
_MAX_EXPANDED_LENGTH = 100_000
_PIECE = r"(?s)\\.?|\[[!^]?+\]?+(?:\\.|\[:\w+:\]|[^\]\\])*+\]|\{(?:-?\d+\.\.-?\d+|\w\.\.\w)\}|[\[{},]"


def glob_flaw(pattern: str) -> str | None:
    """What is wrong with the pattern, as the end of a sentence about it."""
    expansions = _count_expansions(pattern)
    return expansions if isinstance(expansions, str) else None


def usable_globs(patterns: Iterable[str]) -> list[str]:
    """The valid patterns, up to a limit on their total length with braces expanded."""
    usable, room = [], _MAX_EXPANDED_LENGTH
    for pattern in patterns:
        expansions = _count_expansions(pattern)
        if isinstance(expansions, int) and expansions * len(pattern) <= room:
            usable.append(pattern)
            room -= expansions * len(pattern)
    return usable


def _count_expansions(pattern: str) -> int | str:
    """How many patterns its braces expand to, or else what is wrong with it."""
    if len(pattern) > MAX_GLOB_LENGTH:
        return f"is longer than {MAX_GLOB_LENGTH:,} characters"
    # For the pattern and each open brace: the choices in finished alternatives, and in the current one.
    levels = [[0, 1]]
    for match in re.finditer(_PIECE, pattern):
        piece = match[0]
        if piece == "\\":
            return "ends in a backslash that escapes nothing"
        if piece == "[":
            return "has a `[` that is never closed"
        if piece[0] == "[":
            for low, high in re.findall(r"\\?(.)(?:-\\?(.))?", piece[1:-1].lstrip("!^"), re.S):
                if high and low > high:
                    return f"has the range `{low}-{high}` backwards"
        elif piece == "{":
            levels.append([0, 1])
        elif piece[0] == "{":
            levels[-1][1] *= _range_size(*piece[1:-1].split(".."))
        elif piece == "," and len(levels) > 1:
            levels[-1] = [sum(levels[-1]), 1]
        elif piece == "}" and len(levels) > 1:
            choices = sum(levels.pop())
            levels[-1][1] *= choices
        if sum(levels[-1]) > MAX_GLOB_EXPANSIONS or len(levels) > _MAX_BRACE_DEPTH:
            return f"expands to more than {MAX_GLOB_EXPANSIONS:,} patterns"
    return "has a `{` that is never closed" if len(levels) > 1 else sum(levels[0])


def _range_size(first: str, last: str) -> int:
    is_numeric = all(re.fullmatch(r"-?\d+", end) for end in (first, last))
    return abs(int(last) - int(first) if is_numeric else ord(last) - ord(first)) + 1


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of a relative path against any of the patterns. Only `usable_globs` match anything."""
    compiled = [compiled_glob(pattern.removeprefix("./")) for pattern in usable_globs(patterns)]
    return lambda path: any(matches(path) for matches in compiled)


def compiled_glob(pattern: str, *, has_braces: bool = True) -> Callable[[str], bool]:
    from wcmatch import glob

    # Without NODOTDIR, or with EXTGLOB, some patterns take exponential time.
    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.NODOTDIR | glob.FORCEUNIX
    return glob.compile(pattern, flags=flags | glob.BRACE if has_braces else flags, limit=0).match
