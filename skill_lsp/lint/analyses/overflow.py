"""What a listing that overflows loses, and the skill on which to report it."""

from skill_lsp.files.paths import is_within
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.text.faults import Effect, Fault, Problem
from skill_lsp.text.units import UNIT_NAMES
from skill_lsp.text.wording import code, counted


def overflow(catalog: Catalog, listing: ModelListing, cause: str, effect: Effect) -> tuple[Entry, Problem]:
    listed = [line.entry for line in listing.lines]
    longest = max(listed, key=_length)
    reported = max(
        (entry for entry in listed if _is_in_project(entry, catalog)), key=_length, default=longest
    )
    remedy = "Shorten descriptions, of which this skill's is the longest, or remove skills."
    if _length(reported) < _length(longest):
        where = catalog.env.short_path(longest.path)
        remedy = f"Shorten descriptions, of which that in `{where}` is the longest, or remove skills."
    if listing.max_entries is not None and len(listing.lines) > listing.max_entries:
        remedy = "Remove or disable some."
    elif not listing.has_descriptions:
        remedy = "Remove skills, or shorten their names and folders."
    fault = Fault(reported.name_span, cause, remedy)
    return reported, fault.costing(effect, _loss(listing), detail=_sizes(listing))


def _loss(listing: ModelListing) -> str:
    if left_out := sum(line.text is None for line in listing.lines):
        losing = "give only the names of" if listing.names_dropped else "leave out"
        return f"{losing} {counted(left_out, 'skill')}"
    return f"cut or drop {counted(sum(line.is_cut for line in listing.lines), 'description')}"


def _sizes(listing: ModelListing) -> str:
    if listing.budget is None or listing.needed <= listing.budget:
        return f"{len(listing.lines):,} skills, and it lists {listing.max_entries}"
    bundled = f" with the {listing.bundled:,} of its bundled skills" if listing.bundled else ""
    model = f" for {code(listing.model)}" if listing.model else ""
    needed = f"{listing.needed:,} {UNIT_NAMES[listing.unit]}"
    return f"{needed}{bundled}, and the budget{model} is {listing.budget:,}"


def _length(entry: Entry) -> int:
    return len(entry.description)


def _is_in_project(entry: Entry, catalog: Catalog) -> bool:
    """A finding on any other skill is not seen by someone who checks only the project."""
    scope = entry.candidate.root.scope
    return scope == "project" or (scope != "user" and is_within(entry.path, catalog.env.project))
