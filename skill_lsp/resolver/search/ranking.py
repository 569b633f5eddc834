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


def ranked(
    entries: Sequence[Entry], text: str, disk: Disk | None = None, mapper: Mapper = map
) -> list[Match]:
    """The skills' bodies count only if there is a disk to read them from."""
    words, query = words_of(text), Query(text)
    if not words:
        return [Match(entry, 0, (), ()) for entry in sorted(entries, key=lambda entry: entry.name)]

    def counts_in_body(path: str) -> Counts:
        document = disk and disk.read(path)
        return query.counts_in(document.body.of(document.text)) if document else Counts(0, {})

    found = relevance(entries, query, list(mapper(counts_in_body, [entry.path for entry in entries])))
    least = _MIN_SHARE_OF_BEST * max((one.score for one in found), default=0)
    by_name, others = [], []
    for match in sorted(found, key=lambda one: (-one.score, len(one.entry.name), one.entry.name)):
        if (distance := name_distance(words, match.entry.name)) is not None:
            by_name.append((distance, match._replace(is_by_name=True)))
        elif (match.score > least and (match.words or match.body_words)) or len(match.words) == len(
            query.words
        ):
            others.append(match)
    return [match for _, match in sorted(by_name, key=lambda pair: pair[0])] + others
