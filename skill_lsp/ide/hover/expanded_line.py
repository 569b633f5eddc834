"""Finds what a placeholder has become in a prompt, and marks it in its line."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from skill_lsp.document.tokens import Token
from skill_lsp.targets.calling.turn import Segment
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import line_around
from skill_lsp.text.units import display_width

# A hover wraps longer lines, which would separate the marks from their text.
_MAX_LINE = 56
_MIN_CONTEXT = 8


def span_in_prompt(skill: Skill, token: Token, segments: Sequence[Segment]) -> Span | None:
    """Agents trim the body and add to it, so the token is found by counting uses, and not by offset."""
    source = token.key_span if token.kind == "escape" else token.span
    written = source.of(skill.document.text)
    earlier = skill.document.text.count(written, skill.body.start, source.start)
    return next(islice(_uses(written, segments, 0), earlier, None), None)


def _uses(written: str, segments: Sequence[Segment], start: int) -> Iterator[Span]:
    """A span of the prompt for each time that the body has the text."""
    for segment in _with_text_joined(segments):
        end = start + len(segment.text)
        if segment.command and segment.source != written:
            command = "".join(part.text for part in segment.command)
            yield from _uses(written, segment.command, start + segment.text.find(command))
        elif segment.source:
            yield from [Span(start, end)] * segment.source.count(written)
        elif segment.kind == "text":
            offset = segment.text.find(written)
            while offset >= 0:
                yield Span(offset, offset + len(written)).moved(start)
                offset = segment.text.find(written, offset + len(written))
        start = end


def _with_text_joined(segments: Sequence[Segment]) -> Iterator[Segment]:
    """An escape splits the text around it into several segments."""
    for is_text, run in groupby(segments, lambda segment: segment.kind == "text"):
        if is_text:
            yield Segment("".join(segment.text for segment in run))
        else:
            yield from run


def marked_line(prompt: str, span: Span) -> str:
    """The line in which the span starts, cut to fit, and below it a line of marks."""
    line = line_around(prompt, span.start)
    end = min(span.end, line.end)
    before, value, after = (
        prompt[line.start : span.start].lstrip(),
        prompt[span.start : end],
        prompt[end : line.end],
    )
    if len(value) > _MAX_LINE - 2 * _MIN_CONTEXT:
        value = f"{value[: _MIN_CONTEXT * 2]}…{value[-_MIN_CONTEXT * 3 + 1 :]}"
    room = _MAX_LINE - len(value)
    kept = max(room // 2, room - len(after))
    if len(before) > kept:
        before = "…" + before[-kept + 1 :]
    if len(after) > room - len(before):
        after = after[: room - len(before) - 1] + "…"
    marks = " " * display_width(before) + ("^" * display_width(value) or "^ (empty)")
    return f"{before}{value}{after}\n{marks}".replace("\t", " ")
