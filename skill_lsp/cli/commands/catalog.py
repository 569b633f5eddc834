"""Shows what the skills cost in tokens, the model's listing and its budget, and how to make them fit."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from skill_lsp.cli.headless import (
    Answer,
    add_limit_option,
    add_project_options,
    answer_for_each_target,
    limit_of,
    with_note_of_rest,
)
from skill_lsp.cli.options import add_model_option
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.terminal import Painter, quoted_block, table, terminal_width, wrapped
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.cost import CatalogCost, GroupCost, SkillCost, WaysToFit, costs_of
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.target import Target
from skill_lsp.text.masking import masked
from skill_lsp.text.units import TOKEN_METHOD, UNIT_NAMES
from skill_lsp.text.wording import counted

_BAR = 30
_FIGURES = ("every turn", "if uncut", "on invocation")
_SHOWN_NAMES = 3
_CLOSING_FIELD = "disable-model-invocation"


def configure(parser: argparse.ArgumentParser) -> None:
    add_project_options(parser)
    add_model_option(parser)
    add_limit_option(parser, "skills and plugins")
    parser.add_argument("--listing", action="store_true", help="show only the text that the model is given")


def run(options: argparse.Namespace) -> int:
    def ask(catalogs: list[Catalog]) -> Iterable[Answer]:
        return map(answer, catalogs, costs_of(catalogs, map_on_all_cores))

    def answer(catalog: Catalog, costs: CatalogCost) -> Answer:
        return Answer(
            lambda: _as_json(catalog.listing(), costs), lambda: _as_text(catalog, costs, limit_of(options))
        )

    if options.listing and options.format == "text":
        return answer_for_each_target(options, partial(map, _listing_alone))
    return answer_for_each_target(options, ask, footer=TOKEN_METHOD)


def _listing_alone(catalog: Catalog) -> Answer:
    return Answer(dict, lambda: "\n".join(_listing_text(catalog.listing())))


def _as_json(listing: ModelListing, costs: CatalogCost) -> dict[str, Any]:
    by_entry = {one.entry: one for one in costs.skills}
    return {
        "text": listing.text if listing.lines else "",
        "budget": listing.budget,
        "needed": listing.needed,
        "unit": listing.unit,
        "max_entries": listing.max_entries,
        "model": listing.model,
        "bundled": listing.bundled,
        "tokens": costs.tokens,
        "skills": [_skill_json(by_entry[line.entry]) for line in listing.lines if line.text is not None],
        "unlisted": [_skill_json(one) for one in costs.skills if one.line is None or one.line.text is None],
        "groups": [group._asdict() for group in costs.groups],
        "cut": [line.entry.name for line in listing.lines if line.is_cut],
        "dropped": [line.entry.name for line in listing.lines if line.text is None],
        "to_fit": costs.to_fit and _ways_json(costs.to_fit),
        "notes": _notes(listing),
    }


def _skill_json(one: SkillCost) -> dict[str, Any]:
    return {
        "name": one.entry.name,
        "path": one.entry.path,
        "scope": one.entry.candidate.root.scope,
        "plugin": one.entry.plugin_name or None,
        "line": one.line and one.line.text,
        "tokens": one.tokens,
        "full_tokens": one.full_tokens,
        "body_tokens": one.body_tokens,
    }


def _ways_json(ways: WaysToFit) -> dict[str, Any]:
    return ways._asdict() | {
        "switch_off": [entry.name for entry in ways.switch_off],
        "shorten": [entry.name for entry in ways.shorten],
    }


def _notes(listing: ModelListing) -> list[str]:
    notes, smaller = [listing.note] if listing.note else [], listing.smaller
    if smaller and smaller.overflows and not listing.overflows:
        notes.append(
            f"They do not all fit for a model such as {smaller.model}, whose budget is {smaller.budget:,}."
        )
    return notes


def _listing_text(listing: ModelListing) -> list[str]:
    if not listing.lines:
        return [wrapped(listing.note or "The model is told of no skills.")]
    return [quoted_block(listing.text), *map(wrapped, _notes(listing))]


def _as_text(catalog: Catalog, costs: CatalogCost, limit: int) -> str:
    listing = catalog.listing()
    if not listing.lines:
        return "\n".join(_listing_text(listing))
    summary = [wrapped(_total(catalog, costs)), *_budget(listing), *_losses(listing)]
    sections = ["\n".join(summary)]
    if costs.to_fit:
        ways = (wrapped(way, "  - ", "    ") for way in _ways(costs.to_fit, catalog.target))
        sections.append("\n".join(["To make the listing fit, do one of these:", *ways]))
    groups = [(f"{_group_name(one)} ({one.skills:,})", one) for one in costs.groups]
    sections.append(_table("scope or plugin (skills)", groups, limit))
    sections.append(_table("skill", [(one.entry.name, one) for one in costs.skills], limit))
    if len(listing.lines) <= limit:
        sections.append("\n".join(["The model is given:", *_listing_text(listing)]))
    else:
        sections.append("\n".join([*map(wrapped, _notes(listing)), "See the exact text with --listing."]))
    return "\n\n".join(sections)


def _total(catalog: Catalog, costs: CatalogCost) -> str:
    listing = catalog.listing()
    when = "when the model asks for it" if listing.is_on_request else "on every turn"
    total = (
        f"The listing of {counted(len(listing.lines), 'skill')} costs about {costs.tokens:,} tokens {when}"
    )
    return f"{total}, if all are installed." if catalog.has_library else f"{total}."


def _budget(listing: ModelListing) -> Iterator[str]:
    if listing.budget:
        model = f" for {listing.model}" if listing.model else ""
        yield f"{_bar(listing.needed, listing.budget)} {listing.needed / listing.budget:.0%} of the budget"
        bundled = f", with the {listing.bundled:,} of the bundled skills" if listing.bundled else ""
        yield wrapped(
            f"In full it needs {listing.needed:,} {UNIT_NAMES[listing.unit]}{bundled}. "
            f"The budget{model} is {listing.budget:,}."
        )
    if listing.max_entries is not None:
        yield f"At most {listing.max_entries} skills are listed."


def _bar(needed: int, budget: int) -> str:
    """`#` is within the budget, `!` is over it, and `.` is free."""
    paint = Painter()
    within = max(round(_BAR * min(needed, budget) / max(needed, budget)), 1)
    if needed <= budget:
        return f"[{paint('#' * within, 'good')}{'.' * (_BAR - within)}]"
    within = min(within, _BAR - 1)
    return f"[{'#' * within}{paint('!' * (_BAR - within), 'error')}]"


def _losses(listing: ModelListing) -> Iterator[str]:
    losses: dict[str, list[Entry]] = {}
    for line in listing.lines:
        if line.text is None:
            losses.setdefault("Only named" if listing.names_dropped else "Left out", []).append(line.entry)
        elif line.is_cut:
            losses.setdefault("Cut short" if line.description else "Only named", []).append(line.entry)
    return (wrapped(f"{label}: {_some(entries)}.", hanging="  ") for label, entries in losses.items())


def _ways(ways: WaysToFit, target: Target) -> Iterator[str]:
    if ways.shorten:
        yield f"Shorten to {ways.shorten_to:,} characters the descriptions of {_some(ways.shorten)}."
    switch_off = f"Switch off the largest: {_some(ways.switch_off)}."
    field = target.schema.properties.get(_CLOSING_FIELD)
    how = (
        f"set `{_CLOSING_FIELD}: true`"
        if field and field.is_honoured
        else target.own_ways.get(_CLOSING_FIELD)
    )
    yield f"{switch_off} To keep a skill's command, {how}." if how else switch_off
    if ways.more_room:
        yield f"Raise the budget: {ways.more_room}."


def _some(entries: list[Entry]) -> str:
    names = ", ".join(entry.name for entry in entries[:_SHOWN_NAMES])
    return f"{names} and {len(entries) - _SHOWN_NAMES:,} more" if entries[_SHOWN_NAMES:] else names


def _group_name(group: GroupCost) -> str:
    return group.plugin or ("all plugins" if group.scope == "plugin" else f"{group.scope} scope")


def _table(heading: str, costs: Sequence[tuple[str, SkillCost | GroupCost]], limit: int) -> str:
    is_cut = any(one.tokens != one.full_tokens for _, one in costs)
    room = max((terminal_width() or sys.maxsize) - len("  ".join(("", *_FIGURES))), len(heading))

    def row(name: str, one: SkillCost | GroupCost) -> tuple[str, ...]:
        name = masked(name)
        name = name if len(name) <= room else f"…{name[1 - room :]}"
        return name, f"{one.tokens:,}", f"{one.full_tokens:,}" if is_cut else "", f"{one.body_tokens:,}"

    text = table((heading, *_FIGURES), [row(*one) for one in costs[:limit]], right=_FIGURES)
    return with_note_of_rest(text, len(costs) - limit)
