"""Turns a body and its tokens into the segments of a prompt, in one pass."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence

from skill_lsp.document.tokens import Token
from skill_lsp.targets.calling.turn import Segment
from skill_lsp.text.edits import Span

# What a token becomes, or None if it stays as it is written.
Values = Callable[[Token], str | None]


def substitute(text: str, within: Span, tokens: Sequence[Token], value_of: Values) -> list[Segment]:
    """Tokens come in the order of the text, so those inside inline shell follow it."""
    return list(_segments(text, within, tokens, value_of))


def _segments(text: str, within: Span, tokens: Sequence[Token], value_of: Values) -> Iterator[Segment]:
    done = within.start
    for index, token in enumerate(tokens):
        if token.span.start < done or token.span.end > within.end:
            continue
        source = token.span.of(text)
        if token.kind == "shell":
            inner = tokens[
                index + 1 : bisect_left(tokens, token.span.end, key=lambda other: other.span.start)
            ]
            command = tuple(_segments(text, token.key_span, inner, value_of))
            opening, closing = (
                text[token.span.start : token.key_span.start],
                text[token.key_span.end : token.span.end],
            )
            segment = Segment(
                opening + "".join(part.text for part in command) + closing, "shell", source, command
            )
        elif (value := value_of(token)) is None:
            continue
        elif token.kind == "escape":
            segment = Segment(value)
        else:
            segment = Segment(value, "variable" if token.kind == "variable" else "argument", source)
        if token.span.start > done:
            yield Segment(text[done : token.span.start])
        yield segment
        done = token.span.end
    if done < within.end:
        yield Segment(text[done : within.end])


def positional_values(
    arguments: str | None, words: Sequence[str], names: Sequence[str], variables: Mapping[str, str]
) -> Values:
    """Positions count from 0. One that was not given stays as written, or is empty if it has a name."""

    def value_of(token: Token) -> str | None:
        if token.kind == "variable":
            return variables.get(token.key)
        if arguments is None:
            return None
        if token.kind == "named":
            position = names.index(token.key)
            return words[position] if position < len(words) else ""
        if token.kind == "index":
            position = position_of(token)
            return words[position] if position < len(words) else None
        return arguments if token.kind == "all" else token.key

    return value_of


def position_of(token: Token) -> int:
    """An index token's number. A very long one is cut to nine digits, which is still out of range."""
    return int(token.key.lstrip("0")[:9] or 0)


def takes_arguments(segments: Sequence[Segment]) -> bool:
    return any(segment.kind == "argument" or takes_arguments(segment.command) for segment in segments)


def with_lf(segments: Sequence[Segment]) -> list[Segment]:
    """CRLF becomes LF in the skill's own text, and stays in its arguments."""
    return [
        segment._replace(text=segment.text.replace("\r\n", "\n")) if segment.kind == "text" else segment
        for segment in segments
    ]


def trimmed(text: str, span: Span, spaces: str | None = None) -> Span:
    """Without `spaces` at either end; by default, those that Python strips."""
    rest = span.of(text).lstrip(spaces)
    start = span.end - len(rest)
    return Span(start, start + len(rest.rstrip(spaces)))
