"""The skills together do not fit in the listing that the model is given.

The agent then shortens descriptions or leaves skills out, and the model cannot choose what it is not told
of. There is one finding for the whole catalog, on the project's skill with the longest description.
`skill-lsp catalog` shows what is cut. A library outside the agent's folders is not checked against the
budget, since few install all of one.

Where the budget depends on the model, it is that of the model in the agent's settings, or else of its
default. `--model` and the setting `model` ask about another. The agent's bundled skills count too.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.overflow import overflow
from skill_lsp.lint.example import Example, many_samples
from skill_lsp.lint.rule import CatalogCheck, Rule, register
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.faults import Problem

_EXAMPLE = Example(
    "infer",
    many_samples(5, "Lists the tides of one zone. " * 30),
    many_samples(5, "Lists the tides of one zone."),
    described_as="Five skills, each with a description of 870 characters.",
)


def _check(catalog: Catalog) -> Iterator[tuple[Entry, Problem]]:
    listing = catalog.listing()
    if listing.overflows:
        yield overflow(catalog, listing, "The skills here do not all fit in the model's listing", "alters")


register(Rule("catalog-over-budget", __doc__, _EXAMPLE, CatalogCheck(_check)))
