"""What `diff` prints: text for a terminal, JSON, or Markdown for a pull request."""

import re
from collections.abc import Callable
from typing import Any

from skill_lsp.cli.change_rows import SkillSection, sections_of
from skill_lsp.cli.terminal import Painter, as_json_records, printable
from skill_lsp.files.paths import on_disk, resolved, shown
from skill_lsp.review.changes.change import SkillChange, TokenCost
from skill_lsp.review.changes.diff import Diff
from skill_lsp.text.wording import counted

# GitHub drops a job summary of more than 1 MiB.
_MAX_MARKDOWN_BYTES = 900_000
_MAX_ON_ONE_LINE = 100


def as_json_text(result: Diff) -> str:
    here = resolved(on_disk("."))

    def as_value(change: SkillChange) -> dict[str, Any]:
        costs = {key: one._asdict() for key, one in change._asdict().items() if isinstance(one, TokenCost)}
        return change._replace(path=shown(change.path, here))._asdict() | costs

    report = {"base": result.base, "commit": result.commit, "notes": result.notes}
    changes = list(map(as_value, result.changes))
    return as_json_records(report | {"changes": changes}, "name")


def as_text(result: Diff) -> str:
    paint, here = Painter(), resolved(on_disk("."))
    sections = sections_of(result)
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
                lines.append(f"  {flag}{row.label}: {row.in_words(printable)}{targets}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def as_markdown(result: Diff) -> str:
    sections = sections_of(result)
    blocks = ["## Changes to skills", _summary(result, sections, _code), *map(_code, result.notes)]
    room = _MAX_MARKDOWN_BYTES
    for index, (name, path, rows) in enumerate(sections):
        lines = [f"### {_code(name)} in {_code(shown(path, result.top))}", ""]
        for row in rows:
            flag = f"**{row.flag.capitalize()}.** " if row.flag else ""
            targets = f" ({', '.join(row.targets)})" if row.targets else ""
            lines.append(f"- {flag}{row.label.capitalize()}: {row.in_words(_code)}{targets}")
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


def _summary(result: Diff, sections: list[SkillSection], quote: Callable[[str], str]) -> str:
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
