"""The list of skills that Codex gives its model, and how it makes that list fit."""

from bisect import bisect_right
from collections.abc import Sequence

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing
from skill_lsp.targets.environment import setting
from skill_lsp.text.units import measure

_BYTES_PER_TOKEN = 4
# 2% of the default model's context window.
_DEFAULT_TOKENS, _MAX_TOKENS = 5_440, 10_000
_DESCRIPTION_LIMIT = 1024
_NAMES_ONLY = (
    "Codex lists names and paths only, unless `config.toml` sets `features.omit_skill_descriptions` to false."
)


def model_listing(entries: list[Entry], bundled: Sequence[str], config: dict[str, object]) -> ModelListing:
    """`entries` come in the order of the listing. The budget is in tokens, and is given here in bytes."""
    tokens = setting(config, "skills", "max_context_tokens")
    budget = _BYTES_PER_TOKEN * (min(tokens, _MAX_TOKENS) if isinstance(tokens, int) else _DEFAULT_TOKENS)
    has_descriptions = setting(config, "features", "omit_skill_descriptions") is False
    roots = dict.fromkeys(entry.candidate.root.path for entry in entries)
    aliases = {root: f"r{number}" for number, root in enumerate(roots)}
    rows = [
        _Row(entry, aliases[entry.candidate.root.path], entry.description if has_descriptions else "")
        for entry in entries
    ]
    first_lines = [f"- {name}: (file: r{len(roots)}/{name}/SKILL.md)" for name in bundled]
    room = budget - sum(map(_cost, first_lines))
    needed = budget - room + sum(row.cost(_DESCRIPTION_LIMIT) for row in rows)
    lines = [row.line(_DESCRIPTION_LIMIT) for row in rows] if needed <= budget else _shortened(rows, room)
    table = [f"- `{alias}` = `{root}`" for root, alias in aliases.items()]
    preamble = "\n".join(["### Skill roots", *table, "### Available skills", *first_lines, ""])
    note = "" if has_descriptions else _NAMES_ONLY
    return ModelListing(
        lines,
        preamble,
        budget=budget,
        unit="bytes",
        needed=needed,
        overflows=needed > budget,
        note=note,
        has_descriptions=has_descriptions,
    )


class _Row:
    """One skill's line, with as many characters of its description as there is room for."""

    def __init__(self, entry: Entry, alias: str, description: str) -> None:
        self.entry = entry
        self.locator = f"(file: {alias}/{'/'.join(entry.candidate.parts)})"
        self.is_capped = len(description) > _DESCRIPTION_LIMIT
        self.description = description[: _DESCRIPTION_LIMIT - 3] + "..." if self.is_capped else description

    def text(self, length: int) -> str:
        shown = self.description[:length]
        return f"- {self.entry.name}: {shown}{' ' if shown else ''}{self.locator}"

    def cost(self, length: int) -> int:
        return _cost(self.text(length))

    def line(self, length: int) -> ListingLine:
        return ListingLine(self.entry, self.text(length), self.is_capped or length < len(self.description))


def _cost(line: str) -> int:
    """The line and its line end, rounded up to whole tokens."""
    return (measure(line, "bytes") + _BYTES_PER_TOKEN) // _BYTES_PER_TOKEN * _BYTES_PER_TOKEN


def _shortened(rows: list[_Row], room: int) -> list[ListingLine]:
    if sum(row.cost(0) for row in rows) <= room:
        return _share_evenly(rows, room)
    lines = []
    for row in rows:
        if row.cost(0) <= room:
            room -= row.cost(0)
            lines.append(row.line(0))
        else:
            lines.append(ListingLine(row.entry, None))
    return lines


def _share_evenly(rows: list[_Row], room: int) -> list[ListingLine]:
    """The descriptions grow a character at a time, in turn. Rounds in which all fit are done at once."""
    rounds = bisect_right(range(1, _DESCRIPTION_LIMIT), room, key=lambda n: sum(row.cost(n) for row in rows))
    room -= sum(row.cost(rounds) for row in rows)
    lengths = dict.fromkeys(rows, rounds)
    growing = rows
    while growing:
        grown = []
        for row in growing:
            extra = row.cost(lengths[row] + 1) - row.cost(lengths[row])
            if lengths[row] < len(row.description) and extra <= room:
                room -= extra
                lengths[row] += 1
                grown.append(row)
        growing = grown
    return [row.line(length) for row, length in lengths.items()]
