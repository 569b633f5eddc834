r"""Regular expressions that skip the texts in which they cannot match.

A cue is a literal that every match must contain. Searching a file for one takes about 0.2 microseconds, a
hundredth of the time of most patterns, and a pattern whose cues are absent is never even compiled. Nobody
lists cues by hand. A pattern is built from its literals, so the two cannot disagree:

    one_of("curl", "wget", not_after=r"\w") + r"\s+\S+"

`+` joins patterns and `|` offers a choice. A plain string beside `+` must be a whole regular expression.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, takewhile

from stringzilla import Str

# In UTF-8. Every match contains at least one of them.
Cues = tuple[bytes, ...]

_MIN_GROUP_SIZE = 4


class CuedPattern:
    """Made by `one_of` and `character_between`. In an f-string it is its source, without the cues."""

    def __init__(
        self,
        source: str,
        required: Iterable[Cues],
        openings: Cues = (),
        choices: "tuple[CuedPattern, ...]" = (),
    ) -> None:
        self._source = source
        # A match needs a cue from each. Long cues are rare, so they come first.
        self._required = sorted(required, key=lambda cues: -min(map(len, cues)))
        self._openings = openings
        # The patterns that `|` joined to make this one.
        self._choices = choices

    def __str__(self) -> str:
        return f"(?:{self._source})"

    def __add__(self, after: "CuedPattern | str") -> "CuedPattern":
        if isinstance(after, str):
            return CuedPattern(f"{self}(?:{after})", self._required, self._openings)
        return CuedPattern(f"{self}{after}", [*self._required, *after._required], self._openings)

    def __radd__(self, before: str) -> "CuedPattern":
        return CuedPattern(f"(?:{before}){self}", self._required)

    def __or__(self, other: "CuedPattern") -> "CuedPattern":
        # Whichever side matches, it meets its own half of each pair.
        pairs = zip(self._required, other._required, strict=False)
        required = [tuple(dict.fromkeys(left + right)) for left, right in pairs]
        openings = self._openings + other._openings if self._openings and other._openings else ()
        choices = (*(self._choices or [self]), *(other._choices or [other]))
        return CuedPattern(f"{self._source}|{other._source}", required, openings, choices)

    def as_group(self) -> "CuedPattern":
        return CuedPattern(f"({self._source})", self._required, self._openings)

    @property
    def openings(self) -> Cues:
        """Every match starts with one of them. Empty if that is not known."""
        return self._openings

    @property
    def cues(self) -> Cues:
        """The rarest set."""
        return self._required[0]

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def may_match(self, haystack: Str) -> bool:
        """False only if the text has no match."""
        for cues in self._required:
            for cue in cues:
                if haystack.contains(cue):
                    break
            else:
                return False
        return not self._choices or any(choice.may_match(haystack) for choice in self._choices)

    def finditer(self, text: str) -> Iterable[re.Match[str]]:
        return self.regex.finditer(text) if self.may_match(haystack_of(text)) else ()

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        """Only the choices whose cues are there are compiled and run, so each numbers its groups from 1."""
        haystack, first = haystack_of(text), None
        for choice in self._choices or [self]:
            match = choice.regex.search(text, start) if choice.may_match(haystack) else None
            if match and (first is None or match.start() < first.start()):
                first = match
        return first


def one_of(*literals: str, not_after: str = "") -> CuedPattern:
    """Where several match at one place, the first wins.

    `not_after` matches one character. It is tested last, since `re` finds a pattern that starts with a
    literal several times faster than one that starts with a lookbehind or a word boundary.
    """
    forms = list(map(re.escape, literals))
    if not_after:
        forms = [f"{form}(?<!{not_after}{form})" for form in forms]
    cues = tuple(map(str.encode, literals))
    return CuedPattern("|".join(forms), [cues], cues)


def character_between(first: str, last: str) -> CuedPattern:
    """Its cue is the bytes that all of these characters start with."""
    shared = _shared_start([first.encode(), last.encode()])
    return CuedPattern(f"[{re.escape(first)}-{re.escape(last)}]", [(shared,)], (shared,) if shared else ())


def _shared_start(cues: list[bytes]) -> bytes:
    columns = zip(*cues, strict=False)
    return bytes(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))


class CueSearch:
    """Looks for many cues in each of many texts."""

    def __init__(self, cues: Iterable[bytes]) -> None:
        by_start: dict[bytes, list[bytes]] = {}
        for cue in cues:
            by_start.setdefault(cue[:1], []).append(cue)
        # One search for `$` rules out all the cues that start with it.
        self._groups: dict[bytes, list[bytes]] = {}
        self._others: list[bytes] = []
        for group in by_start.values():
            if len(group) >= _MIN_GROUP_SIZE:
                self._groups[_shared_start(group)] = group
            else:
                self._others += group

    def found_in(self, haystack: Str) -> Iterator[bytes]:
        groups = map(self._groups.__getitem__, filter(haystack.contains, self._groups))
        return filter(haystack.contains, chain(self._others, *groups))


def haystack_of(text: str) -> Str:
    """The text in the form that StringZilla searches, about fifteen times faster than `in`."""
    return Str(text.encode(errors="replace"))


def offsets_of(cue: bytes, haystack: Str, start: int = 0, *, may_overlap: bool = False) -> Iterator[int]:
    """Where the cue is in the text, in characters and from `start` on."""
    characters = counted = 0
    byte = haystack.find(cue)
    while byte >= 0:
        characters += haystack[counted:byte].utf8_count()
        counted = byte
        if characters >= start:
            yield characters
        step = 1 if may_overlap or characters < start else len(cue)
        byte = haystack.find(cue, byte + step)
