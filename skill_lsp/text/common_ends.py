"""Narrows down where two long lists differ."""

from collections.abc import Sequence
from itertools import takewhile
from operator import eq


def common_ends(first: Sequence[str], second: Sequence[str]) -> tuple[int, int]:
    """How many items are the same at the start, and how many of the rest at the end."""
    head = _count_same(first, second)
    return head, _count_same(first[head:][::-1], second[head:][::-1])


def _count_same(first: Sequence[str], second: Sequence[str]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))
