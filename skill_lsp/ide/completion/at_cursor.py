"""Picks the offers for the place that the cursor is in.

An editor takes the first offer when Enter is pressed. So a list that opens by itself, as the author types,
holds only offers that finish something which is plainly unfinished.
"""

from itertools import islice

from skill_lsp.ide.completion.body import body_offers
from skill_lsp.ide.completion.header import header_offers
from skill_lsp.ide.completion.names import name_offers
from skill_lsp.ide.completion.offers import Offer
from skill_lsp.ide.names import SubagentView
from skill_lsp.ide.view import SkillView

_MAX_OFFERS = 100
# Several targets may offer the same label.
_MAX_WITH_REPEATS = 10 * _MAX_OFFERS
_OPENING_MARKS = "${/@#"


def offers_at(
    view: SkillView | SubagentView, offset: int, *, is_asked: bool, with_link_targets: bool
) -> list[Offer]:
    """One for each label, the best first. `is_asked` is false if typing alone led to the request."""
    found = name_offers(view, offset, is_asked=is_asked)
    if found is None and isinstance(view, SkillView):
        found = header_offers(view, offset, is_asked=is_asked)
        if found is None:
            found = body_offers(view, offset, is_asked=is_asked, with_link_targets=with_link_targets)
    text, by_label = view.document.text, dict[str, Offer]()
    for offer in islice(found or (), _MAX_WITH_REPEATS):
        by_label.setdefault(offer.label, offer)
        # With only a mark typed, none is dropped below.
        if len(by_label) >= _MAX_OFFERS and not offer.span.of(text).lstrip(_OPENING_MARKS):
            break
    offers = list(by_label.values())
    written = next((one for one in offers if one.span.of(text) == (one.text or one.label)), None)
    if not is_asked:
        offers = [] if written else [one for one in offers if _finishes(text[one.span.start : offset], one)]
    elif written and written.span.end == offset:
        offers = [one for one in offers if one is not written and one.label.startswith(written.label)]
    return offers[:_MAX_OFFERS]


def _finishes(typed: str, offer: Offer) -> bool:
    """Whether the typed text stops within a word of the offer. `/docs` need not mean `/docs-writer`."""
    if offer.kind in ("key", "snippet"):
        return True
    start, label = typed.lstrip(_OPENING_MARKS), offer.label.lstrip(_OPENING_MARKS)
    # `$arg` is a shell variable, and not the start of `$ARGUMENTS`.
    if offer.kind != "placeholder":
        start, label = start.lower(), label.lower()
    return not start or any(
        name.startswith(start) and not name.startswith(("-", "/", ":"), len(start))
        for name in (label, label.rpartition(":")[2])
    )
