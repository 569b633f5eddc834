"""Estimates of what a model would choose, by the words that it sees. No model is called."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy

from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.search.match import Match
from skill_lsp.resolver.search.ranking import ranked
from skill_lsp.resolver.search.relevance import descriptions_and_referrals
from skill_lsp.resolver.search.words import words_of
from skill_lsp.targets.calling.turn import Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.text.records import NamedTuple

_MAX_CANDIDATES, _MAX_COMPETITORS = 5, 3
# Descriptions share these whatever they are about.
_STOCK_WORDS = frozenset(
    "skill skills use used uses using user users trigger triggers ask asks asked mention mentions "
    "include includes including request requests task tasks e g etc "
    "wants needs whenever anything something even especially always new existing time means".split()
)


class Choice(NamedTuple):
    """Best first."""

    # Each entry's `description` is only what the model sees of it.
    candidates: list[Match]
    # Those that would be candidates if the budget had room for them.
    crowded_out: list[Match]


def model_choice(catalog: Catalog, turn: Turn) -> Choice | None:
    """None unless the turn leaves it to the model to pick from a listing."""
    is_settled = any(active.via != "paths" for active in turn.skills) or slash_command(turn.message)
    if is_settled or not turn.resolved:
        return None
    listing = catalog.listing()
    # A file in the message can add a skill to the listing.
    added = {active.skill.candidate.real for active in turn.skills}
    joined = [entry for entry in catalog.entries if entry.candidate.real in added]
    seen = [*_as_seen(listing), *joined]
    if not (listing.lines or seen):
        return None
    candidates = _best(seen, turn.message, _MAX_CANDIDATES)
    paths = {line.entry.path for line in listing.lines if line.wanted is not None}
    paths -= {match.entry.path for match in candidates}
    with_room = _best([line.entry for line in listing.lines], turn.message, _MAX_CANDIDATES) if paths else []
    return Choice(candidates, [match for match in with_room if match.entry.path in paths])


def competitors(entry: Entry, among: Sequence[Entry]) -> list[Match]:
    """The others that best match the skill's own description. Each has its rarest words first."""
    others = [other for other in among if other.candidate.real != entry.candidate.real]
    (purpose,), _ = descriptions_and_referrals([entry])
    # Each skill of a plugin has its prefix.
    words = words_of(purpose.removeprefix(f"{entry.plugin_name}:"))
    matches = _best(others, " ".join(word for word in words if word not in _STOCK_WORDS), len(others))
    uses = Counter(word for match in matches for word in match.words)
    return [
        match._replace(words=tuple(sorted(match.words, key=lambda word: uses[word] / words.count(word))))
        for match in matches[:_MAX_COMPETITORS]
    ]


def _as_seen(listing: ModelListing) -> Iterator[Entry]:
    """Copies of the skills that the model can pick, with only what it is told of each."""
    for line in listing.lines:
        if line.entry.status != "disabled" and (line.text is not None or listing.names_dropped):
            seen = copy(line.entry)
            seen.summary = seen.summary._replace(search_terms=())
            if line.text is None or line.description is not None:
                seen.description = line.description or ""
            yield seen


def _best(entries: Sequence[Entry], text: str, count: int) -> list[Match]:
    """A name that only looks like the text is a good answer to a search, but means nothing to a model."""
    matches = [match for match in ranked(entries, text) if match.words]
    return sorted(matches, key=lambda match: -match.score)[:count]
