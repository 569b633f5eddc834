"""A numbered placeholder names another argument than the one that was meant.

Claude Code, Copilot and cmagent count from 0, so `$1` is the second argument. OpenCode counts from 1, so `$0`
is none. A position past the end of `arguments` is reported too. Where `argument-hint` shows that the author
counted from 1, an unsafe fix renumbers the placeholders.
"""

from collections.abc import Iterator

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import NUMBERED_START, Token
from skill_lsp.lint.analyses.intent import is_illustration, is_whole_code_span
from skill_lsp.lint.analyses.numbered_placeholders import declared_count, positions_in
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Edit, Fix
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code, counted

_EXAMPLE = Example(
    "claude-code",
    sample('argument-hint: "[harbour]"', "List the tides at $1."),
    sample('argument-hint: "[harbour]"', "List the tides at $0."),
)


def _check(skill: Skill) -> Iterator[Problem]:
    meant = positions_in(skill).meant
    if not meant:
        return
    text, first, count = skill.document.text, skill.target.prompt.first_index, declared_count(skill)
    if count is None:
        meant = [token for token in meant if not _is_only_mentioned(skill.document, token)]
    lowest, highest = min(meant, key=position_of, default=None), max(map(position_of, meant), default=0)
    if lowest and position_of(lowest) < first:
        cause = f"Arguments are counted from {first}"
        outcome = f"put none in place of {code(lowest.span.of(text))}"
        yield Fault(lowest.span, cause, f"Write `${first}` for the first.").costing("alters", outcome)
    elif "arguments" in skill.fields and count:
        for token in meant:
            if position_of(token) - first >= count:
                cause = f"The skill declares {counted(count, 'argument')}, counted from {first}"
                outcome = f"have nothing to put in place of {code(token.span.of(text))}"
                yield Fault(token.span, cause, "Use a declared name.").costing("alters", outcome)
    elif lowest and position_of(lowest) == first + 1 and count in (None, highest - first):
        cause = f"Arguments are counted from {first}, and the first is never used"
        outcome = f"take {code(lowest.span.of(text))} for the second"
        remedy = f"Count from `${first}`, or escape it if it is no argument."
        # A skill that has its arguments by another placeholder may mean something else by this one.
        is_sure = count is not None and not any(token.kind in ("all", "named") for token in skill.tokens)
        fix = _renumbering(meant, first) if is_sure else None
        yield Fault(lowest.span, cause, remedy, fix=fix).costing("alters", outcome)


def _renumbering(tokens: list[Token], first: int) -> Fix:
    edits = tuple(Edit(token.key_span, str(position_of(token) - 1)) for token in tokens)
    return Fix(f"Count the arguments from `${first}`", edits)


def _is_only_mentioned(document: Document, token: Token) -> bool:
    return is_whole_code_span(document, token.span) or is_illustration(document, token.span)


register(
    Rule(
        "miscounted-argument",
        __doc__,
        _EXAMPLE,
        SkillCheck(_check, needs=(NUMBERED_START,), applies_to=lambda target: target.prompt.placeholders),
    )
)
