"""Keeps secrets out of everything that skill-lsp shows.

The model works on the exact text, since stars would change what loads, a hook's fingerprint and what a fix
writes. So each `Document` records its secrets here as it is made, before anything can cut, quote or reword
them, and the functions that all output goes through call `masked`, which recognises any piece of them.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from skill_lsp.text.edits import Edit, Span, apply_edits
from skill_lsp.text.escapes import decoded
from skill_lsp.text.secrets import PREFIXES, Secret, find_secrets

# How many characters of a secret stay visible. They are its public prefix, which says what kind it is.
_VISIBLE = 4
# Any piece of this length is recognised, and a shorter one only at the start of a secret's line.
_PIECE_LENGTH = 8
# Enough for 25,000 tokens in about 100 MB. Past it, a secret is masked only where it is shown whole.
_MAX_PIECES = 1_000_000
_RUN = rf"[A-Za-z0-9+/=_-]{{{_VISIBLE + 1},}}"
# Such as `committed-secret` or `startLine`. A made-up secret must not be able to blank out a report's words.
_PLAIN_WORDS = r"[A-Z]?[a-z]{0,16}+(?:(?:[-_/][A-Z]?|[A-Z])[a-z]{2,16}+)*+(?:[-_/][a-z]?)?"


def _folded(text: str) -> str:
    """Agents make commands and slugs from a name by changing its case and separators."""
    return text.lower().replace("_", "-")


_FOLDED_PREFIXES = tuple(map(_folded, PREFIXES))


class KnownSecrets:
    def __init__(self) -> None:
        self.values: set[str] = set()
        self._starts: set[str] = set()
        self._pieces: set[str] = set()

    def add(self, values: Iterable[str]) -> None:
        for value in values:
            if value in self.values or len(self._pieces) > _MAX_PIECES:
                continue
            self.values.add(value)
            self._starts.add(_folded(value[: _VISIBLE + 1]))
            for line in re.findall(_RUN, _folded(re.sub(r"\\[nrt]", " ", value))):
                self._pieces.update(line[:length] for length in range(_VISIBLE + 1, _PIECE_LENGTH))
                self._pieces.update(
                    line[at : at + _PIECE_LENGTH] for at in range(len(line) - _PIECE_LENGTH + 1)
                )

    def clear(self) -> None:
        for known in (self.values, self._starts, self._pieces):
            known.clear()

    def find(self, text: str) -> Iterator[Span]:
        """What to hide of each piece of a known secret."""
        for run in re.finditer(_RUN, text):
            folded = _folded(run[0])
            for start, end in self._known_spans(folded):
                has_prefix = folded.startswith(_FOLDED_PREFIXES, start) and (
                    folded[start:end] not in _FOLDED_PREFIXES
                )
                if has_prefix or not re.fullmatch(_PLAIN_WORDS, run[0][start:end]):
                    shown = _VISIBLE if folded[start : start + _VISIBLE + 1] in self._starts else 0
                    yield Span(start + shown, end).moved(run.start())

    def _known_spans(self, run: str) -> list[Span]:
        """Pieces that overlap are joined. At the end of the run, where it may be cut, they get shorter."""
        spans: list[Span] = []
        for start in range(len(run) - _VISIBLE):
            if (piece := run[start : start + _PIECE_LENGTH]) in self._pieces:
                first = spans.pop().start if spans and start < spans[-1].end else start
                spans.append(Span(first, start + len(piece)))
        return spans


# The secrets of every document that this process has read.
KNOWN_SECRETS = KnownSecrets()


def masked(text: str) -> str:
    """The text with stars over every secret, and over every piece of a known one. Its length is kept."""
    if secrets := find_secrets(text):
        text = masked_excerpt(text, secrets, Span(0, len(text)))
    if KNOWN_SECRETS.values:
        if plain := decoded(text):
            text = _starred(text, (plain.locate(*span) for span in KNOWN_SECRETS.find(plain.text)))
        text = _starred(text, KNOWN_SECRETS.find(text))
    return text


def masked_excerpt(text: str, secrets: Sequence[Secret], excerpt: Span) -> str:
    """One part of a text whose secrets are already found, masked. Its length is kept."""
    if not secrets:
        return excerpt.of(text)
    first = bisect_right(secrets, excerpt.start, key=lambda secret: secret.span.end)
    after = bisect_right(secrets, excerpt.end, key=lambda secret: secret.span.start)
    hidden = (
        Span(max(start + _VISIBLE, excerpt.start), min(end, excerpt.end)).moved(-excerpt.start)
        for (start, end), _, _ in secrets[first:after]
    )
    return _starred(excerpt.of(text), hidden)


def needs_masking(json_text: str) -> bool:
    """A quick test, so that most JSON need not go through `masked_values`."""
    return bool(KNOWN_SECRETS.values or find_secrets(json_text))


def masked_values(value: Any, exact_keys: Collection[str] = ()) -> Any:
    """JSON data with every string masked, except keys and what `exact_keys` hold."""
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, dict):
        return {
            key: item if key in exact_keys else masked_values(item, exact_keys) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [masked_values(item, exact_keys) for item in value]
    return value


def _starred(text: str, spans: Iterable[Span]) -> str:
    stars = [Edit(span, re.sub(r"[^\r\n]", "*", span.of(text))) for span in spans if span.start < span.end]
    return apply_edits(text, stars) if stars else text
