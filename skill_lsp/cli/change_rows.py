"""Groups and shortens the changes that `diff` found, for people to read."""

from collections.abc import Callable, Iterator
from itertools import groupby

from skill_lsp.review.changes.change import SkillChange, TokenCost
from skill_lsp.review.changes.diff import Diff
from skill_lsp.text.common_ends import common_ends
from skill_lsp.text.masking import masked
from skill_lsp.text.records import NamedTuple

_CONTEXT_WORDS = 4
_LABELS = {
    "shell": "inline shell",
    "tool": "approved tool",
    "withheld": "withheld tool",
    "finding": "warning",
}


class ChangeRow(NamedTuple):
    # `widens`, `stops loading` or nothing.
    flag: str
    label: str
    before: str | None
    after: str | None
    targets: tuple[str, ...]

    def in_words(self, quote: Callable[[str], str]) -> str:
        if self.before is not None and self.after is not None:
            return f"{quote(self.before)} → {quote(self.after)}"
        if self.label in ("added", "removed", "cost", "budget"):
            return quote(self.after or self.before or "")
        return (
            f"loses {quote(self.before)}" if self.before is not None else f"gains {quote(self.after or '')}"
        )


class SkillSection(NamedTuple):
    name: str
    path: str
    rows: list[ChangeRow]


def sections_of(result: Diff) -> list[SkillSection]:
    """Skills that widen or stop loading come first, and those that only the budget affects come last."""
    sections = [
        SkillSection(name, path, _rows(list(changes)))
        for (path, name), changes in groupby(result.changes, key=lambda change: (change.path, change.name))
    ]
    return sorted(
        sections,
        key=lambda one: (
            not any(row.flag for row in one.rows),
            all(row.label == "budget" for row in one.rows),
        ),
    )


def _rows(changes: list[SkillChange]) -> list[ChangeRow]:
    targets: dict[ChangeRow, dict[str, None]] = {}
    # These differ a little for each agent, so only the first is shown.
    first = {change.kind: change for change in reversed(changes) if change.kind in ("listing", "cost")}
    for change in changes:
        if change.kind in first and _values(change) != _values(first[change.kind]):
            continue
        flag = "widens" if change.widens else "stops loading" if change.stops_loading else ""
        before, after = _values(change)
        row = ChangeRow(flag, _LABELS.get(change.kind, change.kind), before, after, ())
        targets.setdefault(row, {}).update(dict.fromkeys(change.targets))
    rows = [row._replace(targets=tuple(ids)) for row, ids in targets.items()]
    return sorted(rows, key=lambda row: (row.label not in ("added", "removed", "moved"), not row.flag))


def _values(change: SkillChange) -> tuple[str | None, str | None]:
    before, after = change.before, change.after
    if isinstance(before, TokenCost) or isinstance(after, TokenCost):
        costs = [one for one in (before, after) if isinstance(one, TokenCost)]
        turn, body = (
            " → ".join(dict.fromkeys(f"{n:,}" for n in sizes)) for sizes in zip(*costs, strict=True)
        )
        return (
            None,
            f"{'saves ' if after is None else ''}about {turn} tokens every turn, and {body} when called",
        )
    if change.kind == "listing" and before and after:
        old, new = _around_difference(masked(before).split(), masked(after).split())
        return old, new
    return before, after


def _around_difference(old: list[str], new: list[str]) -> Iterator[str]:
    start, end = common_ends(old, new)
    start, end = max(start - _CONTEXT_WORDS, 0), max(end - _CONTEXT_WORDS, 0)
    for words in old, new:
        yield " ".join(
            filter(None, ["…" if start else "", *words[start : len(words) - end], "…" if end else ""])
        )
