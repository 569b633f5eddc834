"""The ways in which agents and editors count the length of text."""

import re
import unicodedata
from typing import Literal

Unit = Literal["code-points", "bytes", "utf-16", "columns"]

UNIT_NAMES: dict[Unit, str] = {
    "code-points": "characters",
    "bytes": "bytes",
    "utf-16": "UTF-16 units",
    "columns": "columns",
}
_ENCODINGS = {"bytes": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}
# An emoji with a selector, a keycap or a skin tone, or several that are joined into one.
_EMOJI_SEQUENCE = ".(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d[\u2600-\u2bff\U0001f000-\U0001faff])+"


def measure(text: str, unit: Unit) -> int:
    if unit == "code-points" or text.isascii():
        return len(text)
    if unit == "columns":
        return display_width(text)
    encoding, width = _ENCODINGS[unit]
    return len(text.encode(encoding, "replace")) // width


def estimated_tokens(text: str) -> int:
    """One for every four bytes, rounded up."""
    return (measure(text, "bytes") + 3) // 4


def display_width(text: str) -> int:
    """How many columns the text takes in a fixed-width font."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in re.sub(_EMOJI_SEQUENCE, "..", text)
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def cut(text: str, limit: int, unit: Unit) -> str:
    """The longest start of `text` that is within the limit and splits no character."""
    if unit == "code-points":
        return text[:limit]
    encoding, width = _ENCODINGS[unit]
    return text[: len(text[:limit].encode(encoding, "replace")[: limit * width].decode(encoding, "ignore"))]


def over_limit(size: int, limit: int, unit: Unit) -> str:
    """A size beside its limit, for a message."""
    return f"{size:,} {UNIT_NAMES[unit]}, and the limit is {limit:,}"
