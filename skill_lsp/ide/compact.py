"""Shrinks what the server keeps of each skill: what targets agree on is held once."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from skill_lsp.lint.examine import Report
from skill_lsp.targets.catalog.entry import Entry, Summary

T = TypeVar("T")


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
        return shared(summary._replace(description=shared(summary.description), fields=shared(fields)))

    return report._replace(summaries=[summary and compacted(summary) for summary in report.summaries])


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
