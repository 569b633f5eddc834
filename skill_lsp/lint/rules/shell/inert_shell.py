"""Inline shell was meant to run, and will not.

The agent has no inline shell, or it wants white space before the `!`, or the `!` is on the wrong side of the
backtick. The model then gets the command's text in place of its output.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import overlapping_matches, text_before
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.inline_commands import runs_inline_shell
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, SHELL_LANGUAGES, code_at
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example(
    "claude-code", sample(body="Today (!`date`) has two tides."), sample(body="Today is !`date`.")
)
_COMMAND = one_of("!`") + r"[\w./$\[][^`\n]{0,1000}+`" | one_of("```!") + r"(?=\s)"
# With the `!` misplaced, only a well-known program after a label is sure to be meant as inline shell.
_PROGRAM = r"(?:git|gh|ls|cat|date|pwd|echo|find|grep|head|tail|npm|node|python3?|bash|whoami|uname)"
_MISPLACED = one_of("`!", "! `") + rf"({_PROGRAM}(?: [^`\n]{{0,1000}}+)?)`(?=\r?\n|\Z)"
_APPARENT_COMMAND = _COMMAND | _MISPLACED
_LABEL = r"(?i)(?!.*\b(?:type|run|enter|example|use|try)\b).*:\** $"


def _apparent_commands(document: Document) -> list[re.Match[str]]:
    text, found = document.text, []
    candidates = overlapping_matches(document, _APPARENT_COMMAND, document.body.start)
    for match in islice(candidates, MAX_CANDIDATES):
        start = match.start()
        if re.match(_LABEL, text_before(text, start)) if match[1] else not _follows_word(text, start):
            found.append(match)
    return found


def _follows_word(text: str, start: int) -> bool:
    """As in `assert!` and `!`, which are code spans that end in the mark."""
    return start > 0 and (text[start - 1].isalnum() or text[start - 1] == "`")


def _check(skill: Skill) -> Iterator[Problem]:
    target, document = skill.target, skill.document
    cost = target.cost_of_unsupported("not run this command", is_asked_for=skill.is_asked_for)
    if cost is None:
        return
    running = {token.span.start for token in skill.inline_commands}
    for match in document.derived(_apparent_commands):
        span = Span(*match.span())
        if span.start in running or not _is_meant(document, span):
            continue
        if not runs_inline_shell(target):
            yield Fault(span, "Inline shell is not in every agent", "Tell the model to run it.").costing(
                *cost
            )
            return
        cause, remedy, fix = _flaw(match)
        yield Fault(span, cause, remedy, fix=fix).costing("alters", "not run this command")


def _is_meant(document: Document, span: Span) -> bool:
    region = code_at(document, span.start)
    if document.text.endswith("\\", 0, span.start):
        return False
    if region is None or region.span.start == span.start:
        return True
    return region.is_block and region.language in SHELL_LANGUAGES and document.text[span.start - 1] in '="'


def _flaw(match: re.Match[str]) -> tuple[str, str, Fix | None]:
    if match[1]:
        fix = Fix.replacing(Span(*match.span()), f"!`{match[1]}`", "Move the `!`")
        return "The `!` is not right before the opening backtick", "Move it there.", fix
    if match[0].startswith("`"):
        return "Not every agent runs a fence marked `!`", "Put each command in backticks after a `!`.", None
    fix = Fix.replacing(Span(match.start(), match.start()), " ", "Put a space before the `!`")
    return "There is no white space before the `!`", "Put a space or a line break before it.", fix


_CHECK = SkillCheck(_check, needs=(_APPARENT_COMMAND,), starts_from=_apparent_commands)
register(Rule("inert-shell", __doc__, _EXAMPLE, _CHECK))
