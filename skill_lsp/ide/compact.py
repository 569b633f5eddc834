"""Shrinks what the server keeps of each skill: what targets agree on is held once."""

import sys
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeVar

from skill_lsp.lint.examine import Report
from skill_lsp.targets.catalog.entry import Entry, Summary

T = TypeVar("T")

_NOTHING = Report([], [], {}, [])


@lru_cache(maxsize=1024, typed=True)
def _recurring(value: Any) -> Any:
    """The first of equal values, for those that many skills have."""
    return value


def compact(report: Report) -> Report:
    known: list[object] = []

    def shared(value: T) -> T:
        for other in known:
            if isinstance(other, type(value)) and _is_same(other, value):
                return other
        known.append(value)
        return value

    def compacted(summary: Summary) -> Summary:
        fields = {
            key: shared(value) if isinstance(value, str) else value for key, value in summary.fields.items()
        }
        description, name_span = shared(summary.description), _recurring(summary.name_span)
        return shared(summary._replace(description=description, fields=shared(fields), name_span=name_span))

    return Report(
        [
            one._replace(message=_recurring(one.message), verdicts=_recurring(one.verdicts))
            for one in report.findings
        ]
        or _NOTHING.findings,
        report.suppressions or _NOTHING.suppressions,
        report.guesses or _NOTHING.guesses,
        [summary and compacted(summary) for summary in report.summaries],
    )


def share_commands(entries: Iterable[Entry]) -> None:
    """Most targets give a skill the same command."""
    for entry in entries:
        entry.command = entry.command and sys.intern(entry.command)


def _is_same(first: object, second: object) -> bool:
    """Equality alone would take `1` for `True`."""
    if first is second:
        return True
    if type(first) is not type(second) or first != second:
        return False
    if isinstance(first, dict) and isinstance(second, dict):
        return all(map(_is_same, first.items(), second.items()))
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return all(map(_is_same, first, second))
    return True
