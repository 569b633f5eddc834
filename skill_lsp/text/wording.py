"""Pieces of the sentences that users read."""

from collections.abc import Iterable

_QUOTE_LIMIT = 60


def code(text: str) -> str:
    """Skill text as a short code span on one line."""
    line = " ".join(text[: _QUOTE_LIMIT * 2].splitlines())
    if len(line) > _QUOTE_LIMIT:
        line = line[: _QUOTE_LIMIT - 1] + "…"
    return f"`` {line} ``" if "`" in line else f"`{line}`"


def series(items: Iterable[str], last: str = "and") -> str:
    *others, final = items
    return f"{', '.join(others)} {last} {final}" if others else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(word: str) -> str:
    return f"Did you mean {code(word)}?"
