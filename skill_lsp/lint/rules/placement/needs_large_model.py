"""The skills fit in the listing of the model in use, but not in that of the agent's smaller models.

Nothing is lost with your settings. Someone who picks a model with a smaller context gets a lower budget, and
that model is told less of the skills. `skill-lsp catalog --model NAME` shows what is cut. If everyone who
works here uses the larger models, switch this rule off.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.overflow import overflow
from skill_lsp.lint.example import Example, many_samples
from skill_lsp.lint.rule import CatalogCheck, Rule, register
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.faults import Problem

_EXAMPLE = Example(
    "claude-code",
    many_samples(2, "Lists the tides of one zone. " * 30),
    many_samples(2, "Lists the tides of one zone."),
    described_as="Two skills, each with a description of 870 characters.",
)


def _check(catalog: Catalog) -> Iterator[tuple[Entry, Problem]]:
    listing = catalog.listing()
    if not listing.overflows and listing.smaller and listing.smaller.overflows:
        cause = "The skills here fit in the listing of only the larger models"
        entry, problem = overflow(catalog, listing.smaller, cause, "harmless")
        context = f"a context of {listing.smaller.context_tokens:,} tokens"
        yield entry, problem._replace(outcome=f"{problem.outcome} for a model with {context}")


register(Rule("needs-large-model", __doc__, _EXAMPLE, CatalogCheck(_check)))
