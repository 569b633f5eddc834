"""The body has another agent's placeholder, which this agent does not expand.

The model gets `$ARGUMENTS`, `{{args}}` or `${CLAUDE_SKILL_DIR}` as it is written. Each is reported once for the
file, and not where the skill only shows or explains it. The specification has no placeholders, so under
`standard` this is info, and only if you asked for `standard` by name.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from skill_lsp.document.edits import Span
from skill_lsp.document.problem import Effect, Problem
from skill_lsp.document.search import places, present
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import scan
from skill_lsp.document.wording import code, series
from skill_lsp.lint.intent import assigned_names, is_illustration
from skill_lsp.lint.positions import (
    MAX_PLACEHOLDERS,
    declared_count,
    has_numbered_placeholder,
    sort_positions,
)
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.base import Target
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.skill import Skill

EXAMPLE = Example(
    "claude-code", sample(body="List the tides at {{args}}."), sample(body="List the tides at $ARGUMENTS.")
)
# Stands for `$0`, `$1` and the rest.
_NUMBERED = "$"


@cache
def _expanders() -> dict[str, list[Target]]:
    """How each form of placeholder starts, with the agents that expand it."""
    forms: dict[str, list[Target]] = {}
    for target in TARGETS.values():
        starts = [re.split(r"\d", form)[0] for form in target.placeholders if not re.match(r"\$[a-z]", form)]
        for start in dict.fromkeys(
            [*starts, *(f"${{{name}}}" for name in target.variables if len(name) > 1)]
        ):
            forms.setdefault(start, []).append(target)
    return forms


def _literal_forms(document: Document) -> list[str]:
    forms = _expanders()
    openings = present(document, ("$A", "${", "{{"))
    return present(document, [form for form in forms if form[:2] in openings]) if openings else []


def concerns(document: Document) -> bool:
    has_hint = has_numbered_placeholder(document) and present(document, ("\nargument-hint:",))
    return bool(has_hint or document.derived(_literal_forms))


def check_skill(skill: Skill) -> Iterator[Problem]:
    target, text = skill.target, skill.document.text
    if target.is_specification and not skill.is_asked_for:
        return
    effect: Effect = "harmless" if target.is_specification else "alters"
    for form in [*skill.document.derived(_literal_forms), _NUMBERED]:
        expanders = _expanders().get(form, [target])
        span = None if target in expanders else next(_uses(skill, form), None)
        if span:
            cause = f"{code(span.of(text))} works only in {series(other.title for other in expanders)}"
            outcome = "" if target.is_specification else "not expand it"
            yield Problem("unexpanded-placeholder", effect, span, cause, outcome, _remedy(target, form))


def _uses(skill: Skill, form: str) -> Iterator[Span]:
    document = skill.document
    if form == _NUMBERED:
        if declared_count(skill):
            tokens = list(islice(scan(document.text, skill.body, r"\$(?P<index>[0-9]+)"), MAX_PLACEHOLDERS))
            yield from (token.span for token in sort_positions(skill, tokens).meant)
        return
    if form.startswith("${") and form[2:-1] in document.derived(assigned_names):
        return
    is_partly_expanded = not form.endswith("[") or skill.target in _expanders().get(form[:-1], ())
    for _, start in islice(places(document, [form], skill.body.start), MAX_PLACEHOLDERS):
        index = re.compile(r"(?<=\[)\d+\]").match(document.text, start + len(form))
        span = Span(start, index.end() if index else start + len(form))
        if is_partly_expanded and document.text[start - 1] != "\\" and not is_illustration(document, span):
            yield span


def _remedy(target: Target, form: str) -> str:
    if form.startswith("${"):
        return "Do without it; a path can be relative to the skill's folder."
    if target.placeholders:
        return f"Use {series(map(code, target.placeholders), 'or')}."
    return "Refer to the user's request in words."
