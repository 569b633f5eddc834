"""Ways in which one string holds several items."""

import re
from collections.abc import Iterator
from typing import Literal

Splitting = Literal["commas", "spaces", "words", "rules"]

# For each way: the characters that separate items, and the brackets that protect them.
_WAYS: dict[Splitting, tuple[str, str]] = {
    "commas": (",", "{}"),
    "spaces": (" \t\r\n", ""),
    "words": (", \t\r\n", ""),
    "rules": (", \t\r\n", "()"),
}


def split_items(text: str, way: Splitting) -> Iterator[tuple[int, str]]:
    """Each item that is not blank, with its offset."""
    separators, brackets = _WAYS[way]
    start = depth = 0
    for mark in re.finditer(f"[{re.escape(separators + brackets)}]|\\Z", text):
        if mark[0] and mark[0] in brackets:
            depth = depth + 1 if mark[0] == brackets[0] else max(depth - 1, 0)
        elif not depth or not mark[0]:
            item = text[start : mark.start()]
            if item.strip():
                yield start + len(item) - len(item.lstrip()), item.strip()
            start = mark.end()
