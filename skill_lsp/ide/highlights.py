"""The parts of the body that an agent will replace or run."""

from collections.abc import Iterator

from skill_lsp.document.tokens import TokenKind
from skill_lsp.ide.view import SkillView
from skill_lsp.text.edits import Span


def highlights(view: SkillView) -> Iterator[tuple[Span, TokenKind]]:
    """None overlaps another, so inline shell is split around the placeholders in it."""
    done = shell_end = 0
    for token, _ in view.tokens:
        if token.span.start < done:
            continue
        if done < shell_end:
            yield Span(done, min(token.span.start, shell_end)), "shell"
        if token.kind == "shell":
            done, shell_end = token.span
        else:
            yield token.span, token.kind
            done = token.span.end
    if done < shell_end:
        yield Span(done, shell_end), "shell"
