"""How well each skill suits a query: BM25 on words and pairs of words, summed over a skill's parts."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from skill_lsp.resolver.search.match import Match
from skill_lsp.resolver.search.words import Counts, Query
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.records import NamedTuple


class _Weights(NamedTuple):
    of_word: float
    of_pair: float = 0
    # How much a long text is marked down. This is BM25's b.
    of_length: float = 0.75


_NAME = _Weights(0.4, of_length=0.5)
_DESCRIPTION = _Weights(1, 0.6)
_REFERRALS = _Weights(0.5, of_length=0.5)
_BODY = _Weights(0.8, 0.4)
# How soon more uses of a word stop counting. This is BM25's k1.
_SATURATION = 1.4

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
_REFERRAL = re.compile(r"(?i)(?:\bsee|\buse|→) (?:the )?[`/]?([\w:-]+)")
_EXCLUSION = re.compile(r"(?i)(?:do not|don['’]t|not for|never) ")


def relevance(entries: Sequence[Entry], query: Query, bodies: Sequence[Counts]) -> list[Match]:
    """One for each entry."""
    descriptions, referrals = descriptions_and_referrals(entries)
    described = list(map(query.counts_in, descriptions))
    parts = (
        _scores([query.counts_in(entry.name) for entry in entries], _NAME),
        _scores(described, _DESCRIPTION),
        _scores(list(map(query.counts_in, referrals)), _REFERRALS),
        _scores(bodies, _BODY),
    )
    return [
        Match(
            entry,
            sum(scores),
            _words_as_typed(query, own.of_term),
            _words_as_typed(query, body.of_term.keys() - own.of_term.keys()),
        )
        for entry, own, body, *scores in zip(entries, described, bodies, *parts, strict=True)
    ]


def _words_as_typed(query: Query, terms: Collection[str]) -> tuple[str, ...]:
    return tuple(word for term, word in query.words.items() if term in terms)


def descriptions_and_referrals(entries: Sequence[Entry]) -> tuple[list[str], list[str]]:
    """What each skill says that it is for, and what the others say that it is for.

    "For charts, see plot" describes `plot`, and "Do not use it for charts" describes nothing.
    """
    names = {entry.name for entry in entries}
    descriptions, referrals = [], dict[str, list[str]]()
    for entry in entries:
        own = [entry.name, *entry.summary.search_terms]
        for sentence in _SENTENCE_END.split(entry.description):
            others = names.intersection(_REFERRAL.findall(sentence)) - {entry.name}
            for other in others:
                referrals.setdefault(other, []).append(sentence)
            if not others and not _EXCLUSION.match(sentence):
                own.append(sentence)
        descriptions.append(" ".join(own))
    return descriptions, [" ".join(referrals.get(entry.name, ())) for entry in entries]


def _scores(texts: Sequence[Counts], weights: _Weights) -> Iterator[float]:
    total = sum(text.length for text in texts)
    holders = Counter(term for text in texts for term in text.of_term)
    worth = {
        term: math.log(1 + (len(texts) - count + 0.5) / (count + 0.5))
        * (weights.of_word if len(term) == 1 else weights.of_pair)
        for term, count in holders.items()
    }
    for text in texts:
        relative_length = text.length * len(texts) / (total or 1)
        damping = _SATURATION * (1 + weights.of_length * (relative_length - 1))
        yield sum(
            worth[term] * count * (_SATURATION + 1) / (count + damping)
            for term, count in text.of_term.items()
        )
