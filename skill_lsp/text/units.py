"""The ways in which agents and editors count the length of text."""

import math
import re
from functools import cache, lru_cache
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
_MODIFIERS, _JOINER = "\ufe0f\u20e3\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff", "\u200d"
_EMOJI_SEQUENCE = f".(?:[{_MODIFIERS}]|{_JOINER}[\u2600-\u2bff\U0001f000-\U0001faff])+"
_NOT_ASCII = r"[^\0-\x7f]"

TOKEN_METHOD = (
    "Token counts are estimates: 0.4 for each word, plus 0.12 for each letter (0.22 if it is not "
    "ASCII) and 0.8 for each digit, symbol or CJK character."
)
# Each character by its first byte in UTF-8. a: an ASCII letter. b: one of two bytes, such as an accented,
# Greek or Cyrillic letter. c: any other. A space stands for a later byte.
_KINDS_OF_BYTES = (
    b"".join(b"a" if chr(byte).isalpha() else b"c" for byte in range(0x80))
    + b" " * 0x40
    + b"b" * 0x20
    + b"c" * 0x20
)


def measure(text: str, unit: Unit) -> int:
    if unit == "code-points" or text.isascii():
        return len(text)
    if unit == "columns":
        return display_width(text)
    encoding, width = _ENCODINGS[unit]
    return len(text.encode(encoding, "replace")) // width


def estimated_tokens(text: str) -> int:
    """By `TOKEN_METHOD`. Line ends and padding make no difference. docs/commands.md gives the error."""
    words = text.encode(errors="replace").split()
    kinds = b"".join(words).translate(_KINDS_OF_BYTES)
    return math.ceil(
        0.4 * len(words) + 0.12 * kinds.count(b"a") + 0.22 * kinds.count(b"b") + 0.8 * kinds.count(b"c")
    )


def display_width(text: str) -> int:
    """How many columns the text takes in a fixed-width font."""
    return len(text) if text.isascii() else _width_beyond_ascii(text)


# A listing is made many times over, for each package of a monorepo and to find what would fit its budget.
@lru_cache(maxsize=2048)
def _width_beyond_ascii(text: str) -> int:
    if any(map(text.__contains__, _MODIFIERS + _JOINER)):
        text = re.sub(_EMOJI_SEQUENCE, "..", text)
    others = re.findall(_NOT_ASCII, text)
    return len(text) - len(others) + sum(map(_width_of, others))


@cache
def _width_of(character: str) -> int:
    import unicodedata

    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def cut(text: str, limit: int, unit: Unit) -> str:
    """The longest start of `text` that is within the limit and splits no character."""
    if unit == "code-points":
        return text[:limit]
    encoding, width = _ENCODINGS[unit]
    return text[: len(text[:limit].encode(encoding, "replace")[: limit * width].decode(encoding, "ignore"))]


def over_limit(size: int, limit: int, unit: Unit) -> str:
    """A size beside its limit, for a message."""
    return f"{size:,} {UNIT_NAMES[unit]}, and the limit is {limit:,}"
