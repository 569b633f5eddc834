"""Tells the inline commands that an author meant from text that runs by accident."""

import re
from bisect import bisect_right
from itertools import accumulate

from skill_lsp.document.markdown.code import Code
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.lint.analyses.intent import code_at, lead_in
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.limits import MAX_COMMAND_LENGTH, MAX_INLINE_COMMANDS, MAX_INLINE_SHELL_LENGTH

_INTRODUCES_EXAMPLE = r"example|e\.g\.|like th|such as|template|syntax|sample|for instance|never|do not|don't"
_WRAPPER = r"[`~]{3,}+[^\n]*+(?:\s*+!`[^`]++`)++\s*+[`~]{3,}\s*"
SPAN_REMEDY = "Put a space after the `!`, or reword it."
_MAX_WRAPPER_LENGTH = 2_000


def runs_inline_shell(target: Target) -> bool:
    return target.prompt.default_shell is not None


def commands_within_limits(skill: Skill) -> list[Token]:
    """The inline commands that rules may parse. `limit-exceeded` reports the others."""
    commands = [token for token in skill.inline_commands if len(token.key) <= MAX_COMMAND_LENGTH]
    lengths = list(accumulate(len(token.key) for token in commands[:MAX_INLINE_COMMANDS]))
    return commands[: bisect_right(lengths, MAX_INLINE_SHELL_LENGTH)]


def commands_that_can_abort(skill: Skill) -> list[Token]:
    commands = commands_within_limits(skill)
    # Of an example that runs by accident, the fault is that it runs at all.
    meant = [token for token in commands if accident_in(skill.document, token) is None]
    return meant if meant and skill.target.inline_shell().can_abort(skill) else []


def accident_in(document: Document, token: Token) -> tuple[str, str] | None:
    """If the command was meant as text: the cause and the remedy."""
    text, start = document.text, token.span.start
    region = code_at(document, start)
    if region is None:
        if start > 0 and text[start - 1].isalnum() and text[start] == "!":
            return "A `!` right before a backtick starts inline shell", SPAN_REMEDY
        return None
    if region.span.start == start:
        return None
    if not region.is_block:
        return "A `!` beside a backtick starts inline shell, even in a code span", SPAN_REMEDY
    if _only_wraps_commands(document, region):
        return None
    return "A code block does not protect inline shell", "Move the example to a file that the body links to."


def _only_wraps_commands(document: Document, block: Code) -> bool:
    return (
        block.language not in ("markdown", "md", "yaml")
        and block.span.end - block.span.start < _MAX_WRAPPER_LENGTH
        and re.fullmatch(_WRAPPER, block.span.of(document.text)) is not None
        and not re.search(_INTRODUCES_EXAMPLE, lead_in(document, block.span.start))
    )
