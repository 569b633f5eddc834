"""What `diff` prints: text for a terminal, JSON, or Markdown for a pull request."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, takewhile
from typing import Any

from skill_lsp.cli.terminal import Painter, as_json, printable
from skill_lsp.files.paths import on_disk, resolved, shown
from skill_lsp.review.changes.change import SkillChange, TokenCost
from skill_lsp.review.changes.diff import Diff
from skill_lsp.text.masking import masked
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import counted

# GitHub drops a job summary of more than 1 MiB.
_MAX_MARKDOWN_BYTES = 900_000
_CONTEXT_WORDS = 4
_MAX_ON_ONE_LINE = 100
_LABELS = {
    "shell": "inline shell",
    "tool": "approved tool",
    "withheld": "withheld tool",
    "finding": "warning",
}


class _ChangeRow(NamedTuple):
    # `widens`, `stops loading` or nothing.
    flag: str
    label: str
    before: str | None
    after: str | None
    targets: tuple[str, ...]

    def said(self, quote: Callable[[str], str]) -> str:
        if self.before is not None and self.after is not None:
            return f"{quote(self.before)} → {quote(self.after)}"
        if self.label in ("added", "removed", "cost", "budget"):
            return quote(self.after or self.before or "")
        return (
            f"loses {quote(self.before)}" if self.before is not None else f"gains {quote(self.after or '')}"
        )


class _SkillSection(NamedTuple):
    name: str
    path: str
    rows: list[_ChangeRow]


def as_json_text(result: Diff) -> str:
    here = resolved(on_disk("."))

    def as_value(change: SkillChange) -> dict[str, Any]:
        costs = {key: one._asdict() for key, one in change._asdict().items() if isinstance(one, TokenCost)}
        return change._replace(path=shown(change.path, here))._asdict() | costs

    report = {"base": result.base, "commit": result.commit, "notes": result.notes}
    changes = list(map(as_value, result.changes))
    return as_json(report | {"changes": changes}, indent=None).replace('{"name":', '\n{"name":')


def as_text(result: Diff) -> str:
    paint, here = Painter(), resolved(on_disk("."))
    sections = _sections(result)
    summary = paint(_summary(result, sections, printable), "bold")
    blocks = ["\n".join([summary, *map(printable, result.notes)])]
    for name, path, rows in sections:
        lines = [f"{paint(printable(name), 'bold')}  {paint(printable(shown(path, here)), 'dim')}"]
        for row in rows:
            flag = paint(f"{row.flag.upper()} ", "warning") if row.flag else ""
            targets = paint(f"  [{', '.join(row.targets)}]", "dim") if row.targets else ""
            if row.before and row.after and len(row.before + row.after) > _MAX_ON_ONE_LINE:
                lines.append(f"  {flag}{row.label}{targets}")
                lines += [f"    was: {printable(row.before)}", f"    now: {printable(row.after)}"]
            else:
                lines.append(f"  {flag}{row.label}: {row.said(printable)}{targets}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def as_markdown(result: Diff) -> str:
    sections = _sections(result)
    blocks = ["## Changes to skills", _summary(result, sections, _code), *map(_code, result.notes)]
    room = _MAX_MARKDOWN_BYTES
    for index, (name, path, rows) in enumerate(sections):
        lines = [f"### {_code(name)} in {_code(shown(path, result.top))}", ""]
        for row in rows:
            flag = f"**{row.flag.capitalize()}.** " if row.flag else ""
            targets = f" ({', '.join(row.targets)})" if row.targets else ""
            lines.append(f"- {flag}{row.label.capitalize()}: {row.said(_code)}{targets}")
        block = "\n".join(lines)
        if (room := room - len(block.encode())) < 0:
            blocks.append(f"And {len(sections) - index:,} more, which `skill-lsp diff` lists.")
            break
        blocks.append(block)
    return "\n\n".join(blocks)


def _code(text: str) -> str:
    """A code span on one line, in which nothing is a link, an image, a mention or HTML."""
    line = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    return f"{fence} {line} {fence}" if "`" in line or not line else f"`{line}`"


def _summary(result: Diff, sections: list[_SkillSection], quote: Callable[[str], str]) -> str:
    is_named = result.commit and not result.commit.startswith(result.base)
    since = quote(result.base) + (f" ({result.commit[:7]})" if result.commit and is_named else "")
    if not sections:
        return f"Nothing changes for the agents since {since}."
    widen, stop = (
        sum(any(row.flag == flag for row in one.rows) for one in sections)
        for flag in ("widens", "stops loading")
    )
    flagged = [f"{widen:,} can do more than before"] if widen else ["none can do more than before"]
    if stop:
        flagged.append(f"{stop:,} {'stops' if stop == 1 else 'stop'} loading")
    verb = "changes" if len(sections) == 1 else "change"
    return f"Since {since}, {counted(len(sections), 'skill')} {verb}: {', and '.join(flagged)}."


def _sections(result: Diff) -> list[_SkillSection]:
    """Those that need a reviewer's eye come first, and last those that only the budget touches."""
    sections = [
        _SkillSection(name, path, _rows(list(changes)))
        for (path, name), changes in groupby(result.changes, key=lambda change: (change.path, change.name))
    ]
    return sorted(
        sections,
        key=lambda one: (
            not any(row.flag for row in one.rows),
            all(row.label == "budget" for row in one.rows),
        ),
    )


def _rows(changes: list[SkillChange]) -> list[_ChangeRow]:
    targets: dict[_ChangeRow, dict[str, None]] = {}
    # These differ a little for each agent, and the first gives the idea.
    first = {change.kind: change for change in reversed(changes) if change.kind in ("listing", "cost")}
    for change in changes:
        if change.kind in first and _values(change) != _values(first[change.kind]):
            continue
        flag = "widens" if change.widens else "stops loading" if change.stops_loading else ""
        before, after = _values(change)
        row = _ChangeRow(flag, _LABELS.get(change.kind, change.kind), before, after, ())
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
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    start, end = max(start - _CONTEXT_WORDS, 0), max(end - _CONTEXT_WORDS, 0)
    for words in old, new:
        yield " ".join(
            filter(None, ["…" if start else "", *words[start : len(words) - end], "…" if end else ""])
        )


def _shared_start(old: list[str], new: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
