"""A query's words, and how often a text has each of them and each pair of neighbours."""

import re
import string
from itertools import pairwise

from Stemmer import Stemmer

from skill_lsp.text.records import NamedTuple

# Scripts that put no spaces between words. Each character counts as one, so pairs find the real words.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_PLAIN = bytes.maketrans(
    (string.ascii_uppercase + string.punctuation).encode(),
    (string.ascii_lowercase + " " * len(string.punctuation)).encode(),
)
_STOP_LIST = """
    a about above after again all also am an and any are as at be because been before being both but by can
    could did do does doing don down each few for from get got had has have having he help her here him his
    how i if in into is it its just like ll m make me more most my need no not now of off on once only or
    other our out over own please re really s same she should so some such t than that the their them then
    there these they this those through to too under until up us ve very want was we were what when where
    which while who why will with would you your
"""
_STOP_WORDS = frozenset(_STOP_LIST.split())
# A longer query is a pasted document, whose start says enough.
_MAX_WORDS = 300
_OTHER_WORD = "\0"


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


class Counts(NamedTuple):
    """Of one text. The keys are a query's terms."""

    length: int
    of_term: dict[str, int]


class Query:
    """Each stem of the query gets a character, and a term is one or two of those.

    A text is rewritten with a character for each word, so that counting a word or a pair is `str.count`.
    """

    def __init__(self, text: str) -> None:
        words = words_of(text)[:_MAX_WORDS]
        self._letters = _Letters(words)
        encoded = list(zip(map(self._letters.of_word, words), words, strict=True))
        significant = [(letter, word) for letter, word in encoded if word not in _STOP_WORDS] or encoded
        # Each with the word as it was first typed.
        self.words: dict[str, str] = {}
        for letter, word in significant:
            self.words.setdefault(letter, word)
        pairs = (first + second for (first, _), (second, _) in pairwise(encoded))
        self.pairs = [pair for pair in dict.fromkeys(pairs) if not self.words.keys().isdisjoint(pair)]

    def counts_in(self, text: str) -> Counts:
        chunks = text.encode(errors="replace").translate(_PLAIN).split()
        encoded = "".join(map(self._letters.__getitem__, chunks))
        terms = filter(encoded.__contains__, (*self.words, *self.pairs))
        return Counts(len(encoded), {term: encoded.count(term) for term in terms})


class _Letters(dict[bytes, str]):
    """The characters for a run of text between spaces, worked out the first time that it is seen."""

    def __init__(self, query_words: list[str]) -> None:
        self._stem = Stemmer("english", 0).stemWord
        stems = dict.fromkeys(map(self._stem, query_words))
        self._by_stem = {stem: chr(number) for number, stem in enumerate(stems, 1)}
        self._initials = {stem[0] for stem in stems}

    def of_word(self, word: str) -> str:
        # A stem starts as its word does, so most words need no stemming.
        if word[0] not in self._initials:
            return _OTHER_WORD
        return self._by_stem.get(self._stem(word), _OTHER_WORD)

    def __missing__(self, chunk: bytes) -> str:
        text = chunk.decode()
        letters = self.of_word(text) if chunk.isalnum() else "".join(map(self.of_word, words_of(text)))
        self[chunk] = letters
        return letters
