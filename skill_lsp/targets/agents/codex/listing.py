"""The list of skills that Codex gives its model, and how it makes that list fit."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

from skill_lsp.targets.agents.codex.aliases import alias_table, shortened
from skill_lsp.targets.agents.codex.bundled import CodexBundled
from skill_lsp.targets.agents.codex.models import DEFAULT_MODEL, CodexModel, model_in_use
from skill_lsp.targets.agents.codex.order import in_order
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, Withheld
from skill_lsp.targets.environment import setting
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import measure

_BYTES_PER_TOKEN = 4
_PERCENT_OF_CONTEXT, _MAX_CHOSEN_TOKENS = 2, 10_000
_DESCRIPTION_LIMIT = 1024
# The bytes of the headings and the introduction, with a table of roots and without one.
_FRAME_WITH_TABLE, _FRAME_WITHOUT_TABLE = 310, 451
_BUNDLED_RANK = (1, 0)
_NAMES_ONLY = (
    "Codex lists names and paths only, unless `config.toml` sets `features.omit_skill_descriptions` to false."
)
_NO_LISTING = Withheld("`config.toml` sets `skills.include_instructions` to false", "Remove that setting.")
_NO_DESCRIPTIONS = Withheld(
    "By default its model gets only the names and paths of skills",
    "Set `features.omit_skill_descriptions` to false in `config.toml`.",
)


class _Row(NamedTuple):
    """One skill's line, with as many characters of its description as there is room for."""

    # None for a bundled skill, whose description only has the right length.
    entry: Entry | None
    name: str
    description: str
    root: str
    path: str

    def text(self, length: int) -> str:
        shown = self.description[:length]
        return f"- {self.name}: {shown}{' ' if shown else ''}(file: {self.path})"

    def cost(self, length: int = _DESCRIPTION_LIMIT) -> int:
        return _rounded(measure(self.text(length), "bytes") + 1)


class _Form(NamedTuple):
    """The listing with whole paths, or with aliases and their table."""

    rows: list[_Row]
    table: list[str]

    @property
    def table_cost(self) -> int:
        """Only what the table adds to the listing's frame is charged."""
        size = _FRAME_WITH_TABLE + sum(measure(line, "bytes") + 1 for line in self.table)
        return max(_rounded(size) - _rounded(_FRAME_WITHOUT_TABLE), 0)

    @property
    def needed(self) -> int:
        return self.table_cost + sum(row.cost() for row in self.rows)


class _Fitted(NamedTuple):
    form: _Form
    # For each row that there is room for, how much of its description is shown.
    lengths: dict[_Row, int]

    def merit(self) -> tuple[int, int, int]:
        """More skills, then more of their descriptions, then less room."""
        cost = self.form.table_cost + sum(row.cost(length) for row, length in self.lengths.items())
        return len(self.lengths), sum(self.lengths.values()), -cost


def model_listing(
    entries: list[Entry], bundled: Iterable[CodexBundled], config: dict[str, Any], asked_model: str | None
) -> ModelListing:
    """`entries` come highest rank first. The budget is in tokens, and is given here in bytes."""
    withheld = why_withheld(config)
    if withheld is _NO_LISTING:
        return ModelListing([], note=f"{withheld.cause}.")
    has_descriptions = withheld is None
    rows = [_Row(None, one.name, "." * one.description_size, one.root, one.path) for one in bundled]
    rows += [
        _Row(entry, entry.name, _capped(entry.description), entry.candidate.root.path, entry.path)
        for entry in in_order(entries)
    ]
    if not has_descriptions:
        rows = [row._replace(description="") for row in rows]
    ranks = _root_ranks(entries)
    table = alias_table(sorted((row.root for row in rows), key=lambda root: ranks.get(root, _BUNDLED_RANK)))
    aliased = [row._replace(path=shortened(row.path, table)) for row in rows]
    forms = [_Form(rows, []), _Form(aliased, [f"- `{alias}` = `{root}`" for root, alias in table.items()])]

    def listing_for(model: CodexModel) -> ModelListing:
        listing = _best_listing(forms, _budget(model, config), has_descriptions)
        return listing._replace(model=model.name, context_tokens=model.context_tokens)

    model = model_in_use(asked_model, config)
    smaller = model_in_use(DEFAULT_MODEL.name, config)
    is_larger = _budget(model, config) > _budget(smaller, config)
    return listing_for(model).beside(listing_for(smaller)) if is_larger else listing_for(model)


def why_withheld(config: dict[str, Any]) -> Withheld | None:
    """Of every skill."""
    if setting(config, "skills", "include_instructions") is False:
        return _NO_LISTING
    return None if setting(config, "features", "omit_skill_descriptions") is False else _NO_DESCRIPTIONS


def _capped(description: str) -> str:
    is_long = len(description) > _DESCRIPTION_LIMIT
    return description[: _DESCRIPTION_LIMIT - 3] + "..." if is_long else description


def _root_ranks(entries: list[Entry]) -> dict[str, tuple[int, int]]:
    """Codex reads the roots beside its config files first, and the project's `.agents` last, top down."""
    ranks = {}
    for index, root in enumerate(dict.fromkeys(entry.candidate.root for entry in entries)):
        if root.path.endswith("/.codex/skills") or root.scope == "user":
            ranks[root.path] = (0, index)
        elif root.scope in ("system", "plugin"):
            ranks[root.path] = (2, index)
        else:
            ranks[root.path] = (3, -index)
    return ranks


def _budget(model: CodexModel, config: dict[str, Any]) -> int:
    chosen = setting(config, "skills", "max_context_tokens")
    if type(chosen) is int and chosen > 0:
        return _BYTES_PER_TOKEN * min(chosen, _MAX_CHOSEN_TOKENS)
    return _BYTES_PER_TOKEN * max(model.context_tokens * _PERCENT_OF_CONTEXT // 100, 1)


def _best_listing(forms: list[_Form], budget: int, has_descriptions: bool) -> ModelListing:
    fitted = [
        _Fitted(form, _lengths(form.rows, budget - form.table_cost))
        for form in forms
        if form.table_cost < budget
    ]
    form, lengths = max(fitted, key=_Fitted.merit)
    own = {row: row.entry for row in form.rows if row.entry}
    bundled = [row for row in form.rows if row.entry is None]
    lines = [_line(entry, row, lengths.get(row)) for row, entry in own.items()]
    table = ["### Skill roots", *form.table] if form.table else []
    first_lines = [row.text(0) for row in bundled if lengths.get(row) == 0]
    if not has_descriptions:
        note = _NAMES_ONLY
    else:
        note = "The bundled skills are listed before these, and are not shown." if bundled else ""
    return ModelListing(
        lines,
        "\n".join([*table, "### Available skills", *first_lines, ""]),
        budget=budget,
        unit="bytes",
        needed=form.needed,
        overflows=any(lengths.get(row) != len(row.description) for row in own),
        note=note,
        has_descriptions=has_descriptions,
        bundled=sum(row.cost() for row in bundled),
        more_room=_more_room(form.needed // _BYTES_PER_TOKEN),
    )


def _more_room(tokens: int) -> str:
    fits = tokens <= _MAX_CHOSEN_TOKENS
    return f"set `skills.max_context_tokens` to {tokens} in `config.toml`" if fits else ""


def _line(entry: Entry, row: _Row, length: int | None) -> ListingLine:
    whole = row.text(len(row.description))
    if length is None:
        return ListingLine(entry, None, wanted=whole)
    is_cut = bool(row.description) and length < len(entry.description)
    wanted = whole if length < len(row.description) else None
    return ListingLine(entry, row.text(length), is_cut, row.description[:length], wanted)


def _rounded(size: int) -> int:
    """Up to whole tokens."""
    return -(-size // _BYTES_PER_TOKEN) * _BYTES_PER_TOKEN


def _lengths(rows: list[_Row], room: int) -> dict[_Row, int]:
    if sum(row.cost() for row in rows) <= room:
        return {row: len(row.description) for row in rows}
    if sum(row.cost(0) for row in rows) <= room:
        return _share_evenly(rows, room)
    lengths = {}
    for row in rows:
        if row.cost(0) <= room:
            room -= row.cost(0)
            lengths[row] = 0
    return lengths


def _share_evenly(rows: list[_Row], room: int) -> dict[_Row, int]:
    """The descriptions grow a character at a time, in turn. Rounds in which all fit are done at once."""
    rounds = bisect_right(range(1, _DESCRIPTION_LIMIT), room, key=lambda n: sum(row.cost(n) for row in rows))
    room -= sum(row.cost(rounds) for row in rows)
    lengths = {row: min(rounds, len(row.description)) for row in rows}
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
    return lengths
