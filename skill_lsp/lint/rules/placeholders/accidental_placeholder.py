"""A price, an awk field or a script's own `$1` will be overwritten with an argument.

The agent replaces placeholders everywhere in the body, and code fences do not protect them. `local
name="$1"` reaches the model with a word of the user's in place of `$1`. The same happens to a shell
variable that has the name of a declared argument. A placeholder that is clearly meant as an argument is
not reported, nor is what the agent itself keeps: in Claude Code, `$1.50` and an awk program that only prints
fields.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from skill_lsp.document.search import text_before
from skill_lsp.document.shell_variables import VariableDefinition, definitions_of
from skill_lsp.document.tokens import NUMBERED_START, Token
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, code_at
from skill_lsp.lint.analyses.numbered_placeholders import positions_in
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.escapes import any_spelling_of
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "claude-code", sample(body="A printed table costs $2."), sample(body="A printed table costs \\$2.")
)
# Nobody types more arguments than this.
_MAX_ARGUMENTS = 10
_BLOCK_LOOKBACK = 1_500


def _check(skill: Skill) -> Iterator[Problem]:
    target = skill.target
    if not target.may_have_command(skill):
        return
    accidents = [
        token
        for token in positions_in(skill).accidental
        if target.prompt.blanks_missing_arguments or position_of(token) < _MAX_ARGUMENTS
    ]
    by_line: dict[int, list[Token]] = {}
    for token in [*accidents, *_shell_variables(skill)]:
        by_line.setdefault(skill.document.lines.position(token.span.start)[0], []).append(token)
    remedy = (
        "Escape it with a backslash." if target.prompt.escape else "Reword it, or move it to another file."
    )
    for tokens in by_line.values():
        # One fix for the line, since a price that stands alone may be taken for an argument.
        fix = _escaping(skill, tokens)
        first_uses: dict[str, Span] = {}
        for token in tokens:
            first_uses.setdefault(token.span.of(skill.document.text), token.span)
        for written, span in first_uses.items():
            cause = f"{code(written)} is a placeholder, even in prose or code"
            yield Fault(span, cause, remedy, fix=fix).costing("alters", "replace it with an argument")


def _shell_variables(skill: Skill) -> Iterator[Token]:
    if "arguments" not in skill.fields:
        return
    named = [token for token in skill.tokens if token.kind == "named"]
    for token in named[:MAX_CANDIDATES]:
        if region := code_at(skill.document, token.span.start):
            definitions = definitions_of(token.key, skill.document)
            end = bisect_left(definitions, token.span.start, key=lambda one: one.span.start)
            start = max(region.span.start, token.span.start - _BLOCK_LOOKBACK)
            earlier = definitions[bisect_left(definitions, start, key=lambda one: one.span.start) : end]
            if any(_sets_own_value(skill.document.text, definition) for definition in earlier):
                yield token


def _sets_own_value(text: str, definition: VariableDefinition) -> bool:
    """`file="$file"` only copies the argument."""
    span, form = definition
    if form != "assignment":
        return form != "described"
    is_command = re.search(r"(?:^[ \t]*|; |local )\Z", text_before(text, span.start)) is not None
    is_copy = re.compile(rf"=[\"']?\${span.of(text)}").match(text, span.end) is not None
    return is_command and not is_copy


def _escaping(skill: Skill, tokens: list[Token]) -> Fix | None:
    escape, starts = skill.target.prompt.escape, [token.span.start for token in tokens]
    # After another backslash, one more would not escape.
    if not escape or any(skill.document.text.endswith(escape, 0, start) for start in starts):
        return None
    title = "Escape the placeholder" if len(starts) == 1 else "Escape the placeholders on this line"
    return Fix(title, tuple(Edit(Span(start, start), escape) for start in starts))


register(
    Rule(
        "accidental-placeholder",
        __doc__,
        _EXAMPLE,
        SkillCheck(
            _check,
            needs=(NUMBERED_START, any_spelling_of("arguments")),
            applies_to=lambda target: target.prompt.placeholders,
        ),
    )
)
