"""Matches a query with a skill's name, loosely."""

from skill_lsp.resolver.search.words import words_of
from skill_lsp.text.spelling import near_miss


def name_distance(words: list[str], name: str) -> int | None:
    """0 for the exact name, more for a looser match, and None for no match."""
    name_words = words_of(name)
    query, bare = "".join(words), "".join(name_words)
    if query in bare:
        is_at_word = any(word.startswith(words[0]) for word in name_words)
        return 0 if query == bare else 1 if bare.startswith(query) else 2 if is_at_word else 4
    if near_miss(query, [bare]) or all(word in bare or near_miss(word, name_words) for word in words):
        return 3
    # An abbreviation, such as `dply`: the letters in order, from the start of one of the name's words.
    letters = iter(bare[next((bare.index(word) for word in name_words if word[0] == query[0]), len(bare)) :])
    return 5 if len(query) >= 3 and all(letter in letters for letter in query) else None
