"""Picks the offers for the place that the cursor is in."""

from itertools import islice

from skill_lsp.ide.completion.body import body_offers
from skill_lsp.ide.completion.header import header_offers
from skill_lsp.ide.completion.offers import Offer
from skill_lsp.ide.view import SkillView

_MAX_OFFERS = 100
# Several targets may offer the same label.
_MAX_WITH_REPEATS = 10 * _MAX_OFFERS


def offers_at(view: SkillView, offset: int, *, with_link_targets: bool) -> list[Offer]:
    """One for each label, the best first."""
    found = header_offers(view, offset)
    if found is None:
        found = body_offers(view, offset, with_link_targets=with_link_targets)
    by_label: dict[str, Offer] = {}
    for offer in islice(found, _MAX_WITH_REPEATS):
        by_label.setdefault(offer.label, offer)
        if len(by_label) == _MAX_OFFERS:
            break
    return list(by_label.values())
