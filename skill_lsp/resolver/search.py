"""Finds skills: fuzzy matches on the name first, then whole words in the description, tags and triggers."""

import re
from collections.abc import Sequence

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.spelling import near_miss

_WORD = r"[^\W_]+"
# Scripts that put no spaces between words.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u9fff]"


def search(entries: Sequence[Entry], query: str) -> list[Entry]:
    words = re.findall(_WORD, query.casefold())
    ranked = []
    for entry in entries:
        if entry.status != "active":
            continue
        if not words:
            ranked.append(((0, 0, 0, entry.name), entry))
        elif (distance := _name_distance(words, entry.name)) is not None:
            ranked.append(((0, distance, len(entry.name), entry.name), entry))
        elif hits := _word_hits(words, entry):
            ranked.append(((1, -hits, 0, entry.name), entry))
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])]


def _name_distance(words: list[str], name: str) -> int | None:
    """0 for the exact name, more for a looser match, and None for no match."""
    name_words = re.findall(_WORD, name.casefold())
    query, bare = "".join(words), "".join(name_words)
    if query in bare:
        is_at_word = any(word.startswith(words[0]) for word in name_words)
        return 0 if query == bare else 1 if bare.startswith(query) else 2 if is_at_word else 4
    if near_miss(query, [bare]) or all(word in bare or near_miss(word, name_words) for word in words):
        return 3
    # An abbreviation, such as `dply`: the letters in order, from the start of one of the name's words.
    letters = iter(bare[next((bare.index(word) for word in name_words if word[0] == query[0]), len(bare)) :])
    return 5 if len(query) >= 3 and all(letter in letters for letter in query) else None


def _word_hits(words: list[str], entry: Entry) -> int:
    """How often the words occur, or 0 unless all of them do."""
    text = " ".join([entry.name, entry.description, *entry.summary.search_terms]).casefold()
    if not all(word in text for word in words):
        return 0
    found = re.findall(_WORD, text)
    counts = [text.count(word) if re.search(_UNSPACED, word) else found.count(word) for word in words]
    return sum(counts) if all(counts) else 0
