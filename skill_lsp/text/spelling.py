"""Finds the known word that an unknown one was probably meant to be."""

import re
from collections.abc import Iterable
from functools import lru_cache


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known word that differs only in case and separators, or else by a typo."""
    bare = _bare(word)
    best: tuple[int, str] | None = None
    for candidate in known:
        other = _bare(candidate)
        if bare[:1] != other[:1]:
            continue
        # Short words are often one letter from an unrelated word.
        allowed = 0 if len(other) < 4 else 1 if len(other) < 10 else 2
        if abs(len(bare) - len(other)) > allowed:
            continue
        typos = next((count for count in range(allowed + 1) if _is_within_distance(bare, other, count)), None)
        if (
            typos is not None
            and (best is None or typos < best[0])
            and not _have_different_numbers(bare, other)
        ):
            best = typos, candidate
    return best[1] if best else None


def initial(word: str) -> str:
    """The first letter, which a word shares with all of its near misses."""
    return _bare(word)[:1]


# For a word that many files repeat. `known` must be a tuple.
cached_near_miss = lru_cache(maxsize=4096)(near_miss)


def _bare(word: str) -> str:
    return word.lower().replace("-", "").replace("_", "").replace(" ", "")


def _have_different_numbers(left: str, right: str) -> bool:
    """`step3.md` is not a typo for `step2.md`, but the next of a series."""
    first, second = ([number.lstrip("0") for number in re.findall(r"\d+", word)] for word in (left, right))
    return bool(first and second) and first != second


def _is_within_distance(left: str, right: str, typos: int) -> bool:
    """Whether this many insertions, deletions, changes or swaps of neighbours turn one into the other."""
    if left == right or not typos:
        return left == right
    same = next((i for i, (a, b) in enumerate(zip(left, right, strict=False)) if a != b), None)
    if same is None:
        return abs(len(left) - len(right)) <= typos
    left, right = left[same:], right[same:]
    rests = [(left[1:], right), (left, right[1:]), (left[1:], right[1:])]
    if left[:2] == right[1::-1]:
        rests.append((left[2:], right[2:]))
    return any(_is_within_distance(a, b, typos - 1) for a, b in rests)
