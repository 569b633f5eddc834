"""Placeholders and inline shell in a skill's body."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# all: every argument. index: one, by position. named: one, by its declared name.
# escape: a backslash that keeps the placeholder after it as text.
TokenKind = Literal["all", "index", "named", "variable", "escape", "shell"]
ARGUMENT_KINDS = ("all", "index", "named")

# How tokens start, in every agent that has them. Rules use these to skip files without asking each agent.
NUMBERED_START = one_of("$ARGUMENTS[", *(f"${digit}" for digit in range(10)))
VARIABLE_START = one_of("${")
SHELL_START = one_of("!`", "```!")


class Token(NamedTuple):
    kind: TokenKind
    span: Span
    # The digits, the name or the command.
    key: str
    key_span: Span


def scan(text: str, within: Span, pattern: str) -> Iterator[Token]:
    """Tokens by a pattern whose groups are named for their kinds, as in `(?P<index>\\d+)`.

    A name may have a suffix (`index_long`), since a pattern cannot use a name twice. The pattern should start
    with a literal, which makes it ten times quicker. So an empty `escape` group may mark a `$` that has a
    backslash behind it, and the token then covers both.
    """
    for match in re.compile(pattern).finditer(text, *within):
        group = match.lastgroup
        assert group is not None
        kind: TokenKind = group.partition("_")[0]  # type: ignore[assignment]
        if kind == "escape" and not match[group]:
            yield Token(kind, Span(match.start() - 1, match.end()), match[0], Span(*match.span()))
        else:
            yield Token(kind, Span(*match.span()), match[group], Span(*match.span(group)))


def in_order(*groups: Iterable[Token]) -> list[Token]:
    return sorted((token for group in groups for token in group), key=lambda token: token.span.start)


def any_of(names: Iterable[str]) -> str:
    """A pattern for the names, longest first. With no names it matches nothing."""
    return "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
