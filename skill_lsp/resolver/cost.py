"""What skills cost in tokens, and what would make their listing fit its budget."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy

from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.load import load
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ListingLine
from skill_lsp.targets.discovery.roots import Scope
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import estimated_tokens, measure

# In fewer characters, a description cannot say when to use a skill.
_SHORTEST_DESCRIPTION = 60


class SkillCost(NamedTuple):
    entry: Entry
    # None if the model is not meant to be told of the skill.
    line: ListingLine | None
    tokens: int
    # What `tokens` would be with no budget.
    full_tokens: int
    body_tokens: int


class GroupCost(NamedTuple):
    scope: Scope
    # None for the whole scope, with all of its plugins.
    plugin: str | None
    skills: int
    tokens: int
    full_tokens: int
    body_tokens: int


class WaysToFit(NamedTuple):
    """Any one of the three is enough. Each is empty or None if it would not be."""

    # The largest first.
    switch_off: list[Entry]
    # The descriptions that are longer than `shorten_to` characters, the longest first.
    shorten: list[Entry]
    shorten_to: int | None
    more_room: str | None


class CatalogCost(NamedTuple):
    """`tokens` are spent on every turn, and `body_tokens` on invocation. Both are estimates."""

    tokens: int
    # Both have the largest first.
    skills: list[SkillCost]
    groups: list[GroupCost]
    # None if the listing fits.
    to_fit: WaysToFit | None


def cost(catalog: Catalog) -> CatalogCost:
    return costs_of([catalog])[0]


def costs_of(catalogs: Sequence[Catalog], mapper: Mapper = map) -> list[CatalogCost]:
    """Reads each file once, however many of the catalogs have it."""
    by_file: dict[str, list[tuple[Catalog, Entry]]] = {}
    for catalog in catalogs:
        for entry in _costed(catalog):
            by_file.setdefault(entry.candidate.real, []).append((catalog, entry))
    body_tokens: dict[Entry, int] = {}
    for pairs, counts in zip(by_file.values(), mapper(_body_tokens, list(by_file.values())), strict=True):
        body_tokens.update(zip((entry for _, entry in pairs), counts, strict=True))
    return [_cost(catalog, body_tokens) for catalog in catalogs]


def _costed(catalog: Catalog) -> Iterable[Entry]:
    return dict.fromkeys([*(line.entry for line in catalog.listing().lines), *active(catalog.entries)])


def _body_tokens(pairs: list[tuple[Catalog, Entry]]) -> list[int]:
    """For one file. Agents can differ on where its body starts."""
    catalog, entry = pairs[0]
    document = catalog.env.disk.read(entry.path)
    bodies = [load(one.target, entry.candidate, document, one.env).body_text for one, entry in pairs]
    counts = {body: estimated_tokens(body) for body in set(bodies)}
    return [counts[body] for body in bodies]


def _cost(catalog: Catalog, body_tokens: Mapping[Entry, int]) -> CatalogCost:
    listing = catalog.listing()
    lines = {line.entry: line for line in listing.lines}

    def cost_of(entry: Entry) -> SkillCost:
        line = lines.get(entry)
        sent = full = ""
        if line:
            sent = line.text or (entry.name if listing.names_dropped else "")
            full = line.wanted or sent
        return SkillCost(entry, line, estimated_tokens(sent), estimated_tokens(full), body_tokens[entry])

    skills = sorted(map(cost_of, _costed(catalog)), key=_largest_first)
    around_lines = estimated_tokens(listing.preamble + listing.closing) if lines else 0
    return CatalogCost(
        around_lines + sum(one.tokens for one in skills if one.line and one.line.text),
        skills,
        sorted(_groups(skills), key=_largest_first),
        _ways_to_fit(catalog) if listing.overflows else None,
    )


def _largest_first(one: SkillCost | GroupCost) -> tuple[int, int]:
    return -one.full_tokens, -one.body_tokens


def _groups(skills: list[SkillCost]) -> Iterator[GroupCost]:
    groups: dict[tuple[Scope, str | None], list[SkillCost]] = {}
    for one in skills:
        scope, plugin = one.entry.candidate.root.scope, one.entry.plugin_name
        groups.setdefault((scope, None), []).append(one)
        if plugin:
            groups.setdefault((scope, plugin), []).append(one)
    for (scope, name), members in groups.items():
        yield GroupCost(
            scope,
            name,
            len(members),
            sum(one.tokens for one in members),
            sum(one.full_tokens for one in members),
            sum(one.body_tokens for one in members),
        )


def _ways_to_fit(catalog: Catalog) -> WaysToFit:
    """Each way is tried on the agent's own listing, since agents differ in what they count."""
    listing = catalog.listing()
    lines = sorted(listing.lines, key=lambda line: -measure(line.wanted or line.text or "", listing.unit))
    largest = [line.entry for line in lines]
    longest = sorted(largest, key=lambda entry: -len(entry.description))

    def fits(entries: list[Entry]) -> bool:
        return not catalog.target.listing(entries, catalog.env).overflows

    def fits_without(count: int) -> bool:
        gone = set(largest[:count])
        return fits([entry for entry in catalog.entries if entry not in gone])

    def fits_within(length: int) -> bool:
        return fits([_shortened(entry, length) for entry in catalog.entries])

    count = bisect_left(range(len(largest)), True, key=fits_without)
    # In tens, which are easier to work to.
    lengths = range(len(longest[0].description) // 10 * 10, _SHORTEST_DESCRIPTION - 1, -10)
    first_to_fit = bisect_left(lengths, True, key=fits_within)
    length = lengths[first_to_fit] if first_to_fit < len(lengths) else None
    too_long = [entry for entry in longest if length and len(entry.description) > length]
    return WaysToFit(largest[:count], too_long, length, listing.more_room or None)


def _shortened(entry: Entry, length: int) -> Entry:
    short = copy(entry)
    short.description = entry.description[:length]
    return short
