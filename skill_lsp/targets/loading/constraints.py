"""Checks a value against its field's limits, and says what is wrong in plain words."""

import re
from collections.abc import Callable
from typing import Any

from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.targets.schema import Field, Violation
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import FILE_START, SKIPS, Effect, Fault, FaultKind, Problem
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.units import measure, over_limit
from skill_lsp.text.wording import code, did_you_mean, kinds_of, series

# Writes text as a scalar in the file's language.
Writer = Callable[[str], str]

_COSTS: dict[Violation, tuple[Effect, str]] = {
    "rejects": ("rejects", SKIPS),
    "ignored": ("alters", "ignore it"),
    "cuts": ("alters", "cut it short"),
    "discouraged": ("alters", ""),
    "tolerated": ("harmless", ""),
}


def violated(
    field: Field, kind: FaultKind, span: Span, cause: str, remedy: str, how: Violation | None = None
) -> Problem:
    return cost_of(field, kind.at(span, cause, remedy), how)


def cost_of(field: Field, fault: Fault, how: Violation | None = None) -> Problem:
    """A problem that costs what the schema says a violation of this field costs."""
    effect, outcome = _COSTS[how or field.violation]
    if how is None:
        outcome = field.quirks.outcome or outcome
    return fault.costing("harmless" if field.is_inert and effect == "alters" else effect, outcome)


def text_problems(
    field: Field, label: str, text: str, span: Span, write: Writer = as_scalar
) -> list[Problem]:
    """`label` opens each cause, as in "`name`" or "The folder's name"."""
    return [describe(field, label, text, span, write) for describe in text_flaws(field, text)]


def text_flaws(field: Field, text: str) -> tuple[Callable[[Field, str, str, Span, Writer], Problem], ...]:
    """For each limit that the text breaks, what makes its problem. Most text breaks none."""
    if field.needs_text and not text:
        return (_empty,)
    if field.words and text not in field.words:
        return (_not_a_word,)
    if field.pattern and not field.required_pattern.search(text):
        return (_unlike_pattern,)
    banned = (_banned,) if field.bans and field.banned.search(text) else ()
    is_too_long = field.limit is not None and measure(text, field.unit) > field.limit
    return (*banned, _too_long) if is_too_long else banned


def _empty(field: Field, label: str, text: str, span: Span, write: Writer) -> Problem:
    cause, how = f"{label} is empty", field.violation_if_missing
    return violated(field, FaultKind.MISSING_FIELD, span, cause, "Give it a value.", how)


def _not_a_word(field: Field, label: str, text: str, span: Span, write: Writer) -> Problem:
    return _not_a_choice(field, label, text, span, field.words, write)


def _unlike_pattern(field: Field, label: str, text: str, span: Span, write: Writer) -> Problem:
    return _unlike_example(field, label, text, span)


def _too_long(field: Field, label: str, text: str, span: Span, write: Writer) -> Problem:
    assert field.limit is not None
    cause, how = f"{label} is too long", field.violation_if_too_long
    detail = over_limit(measure(text, field.unit), field.limit, field.unit)
    return violated(field, FaultKind.FIELD_TOO_LONG, span, cause, "Shorten it.", how)._replace(detail=detail)


def _banned(field: Field, label: str, text: str, span: Span, write: Writer) -> Problem:
    found = field.banned.search(text)
    assert found is not None
    ban = field.bans[int(str(found.lastgroup)[1:])]
    if ban.says == "contains" and len(found[0]) == 1:
        flaw = f"has {kinds_of(re.findall(ban.pattern, text))}"
    else:
        flaw = f"{ban.says} {'a space' if found[0] == ' ' else code(found[0])}"
    kind = FaultKind.INVALID_NAME if field.is_name else FaultKind.INVALID_VALUE
    problem = violated(field, kind, span, f"{label} {flaw}", ban.remedy or field.remedy or "")
    slug = re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
    loses_letters = any(character.isalnum() and not character.isascii() for character in text)
    if not field.is_name or span == FILE_START or not slug or loses_letters or field.banned.search(slug):
        return problem
    return problem.with_fix(change_to(span, slug, write))


def _not_a_choice(
    field: Field, label: str, value: object, span: Span, choices: list[Any], write: Writer
) -> Problem:
    allowed = [str(choice) for choice in choices if choice]
    meant = near_miss(str(value), allowed)
    remedy = did_you_mean(meant) if meant else f"Use {series(map(code, allowed), 'or')}."
    fix = change_to(span, meant, write) if meant else None
    return _invalid(field, label, value, span, remedy).with_fix(fix)


def change_to(span: Span, meant: str, write: Writer) -> Fix:
    return Fix.replacing(span, write(meant), f"Change to {code(meant)}")


def _unlike_example(field: Field, label: str, value: object, span: Span) -> Problem:
    return _invalid(
        field, label, value, span, field.remedy or f"For example: {code(str(field.examples[0]))}."
    )


def _invalid(field: Field, label: str, value: object, span: Span, remedy: str) -> Problem:
    label = label[:1].lower() + label[1:]
    return violated(
        field, FaultKind.INVALID_VALUE, span, f"{code(str(value))} is not a valid value for {label}", remedy
    )


def constraint_problems(field: Field, label: str, value: Any, span: Span, write: Writer) -> list[Problem]:
    """The first thing that jsonschema finds, in our own words."""
    from skill_lsp.targets.validation import first_error

    error = first_error(field.constraints, value)
    if error is None:
        return []
    if error.validator == "required":
        missing = [code(key) for key in error.validator_value if key not in error.instance]
        return [
            violated(field, FaultKind.MISSING_FIELD, span, f"{label} has no {series(missing)}", "Add it.")
        ]
    if error.validator == "enum":
        return [_not_a_choice(field, label, error.instance, span, error.validator_value, write)]
    return [_unlike_example(field, label, error.instance, span)]
