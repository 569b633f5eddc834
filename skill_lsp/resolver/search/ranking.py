"""Puts skills in order for a query: those whose name it matches, and then the rest by relevance."""

from collections.abc import Sequence

from skill_lsp.files.disk import Disk
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.search.match import Match
from skill_lsp.resolver.search.names import name_distance
from skill_lsp.resolver.search.relevance import relevance
from skill_lsp.resolver.search.words import Counts, Query, words_of
from skill_lsp.targets.catalog.entry import Entry

# Nearly every skill has some word of a long request. Those far behind the best are no matches.
_MIN_SHARE_OF_BEST = 0.3


def ranked(entries: Sequence[Entry], text: str) -> list[Match]:
    """By names and descriptions alone."""
    return _ranked(entries, text, Query(text), [Counts(0, {})] * len(entries))


def ranked_with_bodies(
    lists: Sequence[Sequence[Entry]], text: str, disk: Disk, mapper: Mapper = map
) -> list[list[Match]]:
    """Each list is ranked by itself, but a file that several have is read once."""
    query = Query(text)

    def counts_in_body(path: str) -> Counts:
        document = disk.read(path)
        return query.counts_in(document.body.of(document.text))

    if not query.words:
        return [ranked(entries, text) for entries in lists]
    paths = {entry.candidate.real: entry.path for entries in lists for entry in entries}
    bodies = dict(zip(paths, mapper(counts_in_body, list(paths.values())), strict=True))
    return [
        _ranked(entries, text, query, [bodies[entry.candidate.real] for entry in entries])
        for entries in lists
    ]


def _ranked(entries: Sequence[Entry], text: str, query: Query, bodies: Sequence[Counts]) -> list[Match]:
    words = words_of(text)
    if not words:
        return [Match(entry, 0, (), ()) for entry in sorted(entries, key=lambda entry: entry.name)]
    found = relevance(entries, query, bodies)
    least = _MIN_SHARE_OF_BEST * max((one.score for one in found), default=0)
    by_name, others = [], []
    for match in sorted(found, key=lambda one: (-one.score, len(one.entry.name), one.entry.name)):
        has_all_words = len(match.words) == len(query.words)
        if (distance := name_distance(words, match.entry.name)) is not None:
            by_name.append((distance, match._replace(is_by_name=True)))
        elif has_all_words or (match.score > least and (match.words or match.body_words)):
            others.append(match)
    return [match for _, match in sorted(by_name, key=lambda pair: pair[0])] + others
