"""One result of a search."""

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.records import NamedTuple


class Match(NamedTuple):
    entry: Entry
    # Only its order among the results of one search has a meaning.
    score: float
    # The query's words that are in the name, description, tags or triggers.
    words: tuple[str, ...]
    # The others that are in the body.
    body_words: tuple[str, ...]
    # The query as a whole is the name, a part of it, or a misspelling.
    is_by_name: bool = False
