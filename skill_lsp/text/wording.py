"""Pieces of the sentences that users read."""

from collections.abc import Iterable

_QUOTE_LIMIT = 60
_KINDS_SHOWN = 4
_CHARACTER_KINDS = {" ": "spaces", "_": "underscores", ".": "dots"}


def code(text: str) -> str:
    """Skill text as a short code span on one line."""
    line = " ".join(text[: _QUOTE_LIMIT * 2].splitlines())
    if len(line) > _QUOTE_LIMIT:
        line = line[: _QUOTE_LIMIT - 1] + "…"
    fence = "`"
    while fence in line:
        fence += "`"
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def kinds_of(characters: Iterable[str]) -> str:
    """As in "capitals and spaces". Of many kinds, the first few."""
    return series(list(dict.fromkeys(map(_kind_of, dict.fromkeys(characters))))[:_KINDS_SHOWN])


def _kind_of(character: str) -> str:
    if character in _CHARACTER_KINDS:
        return _CHARACTER_KINDS[character]
    if character.isascii() and character.isupper():
        return "capitals"
    if character.isalpha() and not character.isascii():
        return "letters outside ASCII"
    return code(character) if character.isprintable() else ascii(character)


def series(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(word: str) -> str:
    return f"Did you mean {code(word)}?"
