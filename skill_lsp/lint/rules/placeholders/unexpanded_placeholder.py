"""The body has another agent's placeholder, which this agent does not expand.

The model gets `$ARGUMENTS`, `{{args}}` or `${CLAUDE_SKILL_DIR}` as it is written. Each is reported once for
the file, and not where the skill only shows or explains it. The specification has no placeholders, so under
`standard` this is info, and only if you asked for `standard` by name.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import occurrences, present
from skill_lsp.document.shell_variables import definitions_of
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import scan
from skill_lsp.lint.analyses.intent import (
    MAX_CANDIDATES,
    is_illustration,
    is_in_other_language,
    is_taught,
)
from skill_lsp.lint.analyses.numbered_placeholders import declared_count, may_have_numbered, sort_positions
from skill_lsp.lint.analyses.unknown_keys import where_it_works
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code, series

# Stands for `$0`, `$1` and the rest.
_NUMBERED = "$"


def _expanders() -> dict[str, list[Target]]:
    """How each form of placeholder starts, with the agents that expand it."""
    forms: dict[str, list[Target]] = {}
    for target in TARGETS.values():
        starts = [form.rstrip("]0123456789") for form in target.prompt.placeholders]
        variables = [f"${{{name}}}" for name in target.prompt.variables if name.isidentifier()]
        for start in dict.fromkeys(starts + variables):
            forms.setdefault(start, []).append(target)
    return forms


_EXPANDERS = _expanders()
_EXAMPLE = Example(
    "claude-code", sample(body="List the tides at {{args}}."), sample(body="List the tides at $ARGUMENTS.")
)


def _check(skill: Skill) -> Iterator[Problem]:
    target, text = skill.target, skill.document.text
    cost = target.cost_of_unsupported("not expand it", is_asked_for=skill.is_asked_for)
    if cost is None:
        return
    for form in skill.document.derived(_forms_in):
        expanders = _EXPANDERS[form]
        span = None if target in expanders else next(_uses(skill, form), None)
        if span:
            cause = f"{code(span.of(text))} {where_it_works(expanders)}"
            yield Fault(span, cause, _remedy(target, form), fix=_translating(skill, form)).costing(*cost)


def _translating(skill: Skill, form: str) -> Fix | None:
    """Only the placeholders for all of the arguments mean the same in every agent."""
    meant = next(filter(_takes_all_arguments, skill.target.prompt.placeholders), None)
    if meant is None or not _takes_all_arguments(form):
        return None
    return Fix(f"Change to {code(meant)}", tuple(Edit(span, meant) for span in _uses(skill, form)))


def _takes_all_arguments(form: str) -> bool:
    """The others have a number, which `_EXPANDERS` leaves out."""
    return any(form in target.prompt.placeholders for target in _EXPANDERS.get(form, ()))


def _forms_in(document: Document) -> list[str]:
    has_numbers = document.derived(may_have_numbered)
    return [form for form in present(document, _EXPANDERS) if form != _NUMBERED or has_numbers]


def _uses(skill: Skill, form: str) -> Iterator[Span]:
    document = skill.document
    if form == _NUMBERED:
        if declared_count(skill):
            tokens = list(islice(scan(document.text, skill.body, r"\$(?P<index>[0-9]+)"), MAX_CANDIDATES))
            yield from (token.span for token in sort_positions(skill, tokens).meant)
        return
    if form.startswith("${") and definitions_of(form[2:-1], document):
        return
    # Where `$ARGUMENTS` itself does not work, that is the finding.
    if (form.endswith("[") and skill.target not in _EXPANDERS[form[:-1]]) or is_taught(document, form):
        return
    for _, start in islice(occurrences(document, [form], skill.body.start), MAX_CANDIDATES):
        index = re.compile(r"(?<=\[)\d+\]").match(document.text, start + len(form))
        span = Span(start, index.end() if index else start + len(form))
        is_foreign = form.startswith("{") and is_in_other_language(document, start)
        is_escaped = document.text.endswith("\\", 0, start)
        if not is_foreign and not is_escaped and not is_illustration(document, span):
            yield span


def _remedy(target: Target, form: str) -> str:
    if form.startswith("${"):
        return "Do without it; a path can be relative to the skill's folder."
    if target.prompt.placeholders:
        return f"Use {series(map(code, target.prompt.placeholders), 'or')}."
    return "Refer to the user's request in words."


_CHECK = SkillCheck(_check, needs=(one_of(*_EXPANDERS),), starts_from=_forms_in)
register(Rule("unexpanded-placeholder", __doc__, _EXAMPLE, _CHECK))
