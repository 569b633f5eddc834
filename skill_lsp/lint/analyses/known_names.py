"""Misspellings in names from a list that grows, such as tools and events, where an unknown name is fine."""

from collections.abc import Iterator, Sequence

from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean


def misspelling(name: Item, known: Sequence[str], noun: str, outcome: str) -> Iterator[Problem]:
    if name.text not in known and (meant := near_miss(name.text, known)):
        # In a value with escapes, the span is the whole value's.
        is_exact = name.span.end - name.span.start == len(name.text)
        fix = Fix.changing(name.span, meant) if is_exact else None
        cause = f"{code(name.text)} is not {noun}"
        yield Fault(name.span, cause, did_you_mean(meant), fix=fix).costing("alters", outcome)
