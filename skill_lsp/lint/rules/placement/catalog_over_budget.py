"""The skills together do not fit in the listing that the model is given.

The agent then shortens descriptions or leaves skills out, and the model cannot choose what it is not told
of. There is one finding for the whole catalog, on the project's skill with the longest description.
`skill-lsp catalog` shows what is cut. A library outside the agent's folders is not checked against the
budget, since few install all of one.
"""

from collections.abc import Iterator

from skill_lsp.files.paths import is_within
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import CatalogCheck, Rule, register
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.units import UNIT_NAMES
from skill_lsp.text.wording import counted


def _five_skills(description: str) -> dict[str, str]:
    return {f"zone-{n}/SKILL.md": sample(name=f"zone-{n}", description=description) for n in range(5)}


_EXAMPLE = Example(
    "infer",
    _five_skills("Lists the tides of one zone. " * 30),
    _five_skills("Lists the tides of one zone."),
    described_as="Five skills, each with a description of 870 characters.",
)


def _check(catalog: Catalog) -> Iterator[tuple[Entry, Problem]]:
    if not catalog.entries or catalog.entries[0].candidate.root.scope == "loose":
        return
    listing = catalog.listing()
    if not listing.overflows:
        return
    if listing.budget is not None and listing.needed > listing.budget:
        detail = f"{listing.needed:,} {UNIT_NAMES[listing.unit]}, and the budget is {listing.budget:,}"
    else:
        detail = f"{len(listing.lines):,} skills, and it lists {listing.max_entries}"
    left_out = sum(line.text is None for line in listing.lines)
    cut = counted(sum(line.is_cut for line in listing.lines), "description")
    losing = "give only the names of" if listing.names_dropped else "leave out"
    outcome = f"{losing} {counted(left_out, 'skill')}" if left_out else f"cut or drop {cut}"
    listed = [line.entry for line in listing.lines]
    longest = max(listed, key=_length)
    reported = max(
        (entry for entry in listed if _is_in_project(entry, catalog)), key=_length, default=longest
    )
    cause = "The skills here do not all fit in the model's listing"
    remedy = "Shorten descriptions, of which this skill's is the longest, or remove skills."
    if _length(reported) < _length(longest):
        where = catalog.env.short_path(longest.path)
        remedy = f"Shorten descriptions, of which that in `{where}` is the longest, or remove skills."
    if listing.max_entries is not None and len(listing.lines) > listing.max_entries:
        remedy = "Remove or disable some."
    elif not listing.has_descriptions:
        remedy = "Remove skills, or shorten their names and folders."
    span = reported.name_span
    yield reported, Fault(span, cause, remedy).costing("alters", outcome, detail=detail)


def _length(entry: Entry) -> int:
    return len(entry.description)


def _is_in_project(entry: Entry, catalog: Catalog) -> bool:
    """A finding on any other skill is not seen by someone who checks only the project."""
    scope = entry.candidate.root.scope
    return scope == "project" or (scope != "user" and is_within(entry.path, catalog.env.project))


register(Rule("catalog-over-budget", __doc__, _EXAMPLE, CatalogCheck(_check)))
