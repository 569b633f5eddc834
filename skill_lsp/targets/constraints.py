"""Holds a value against its field's limits, and words what is wrong for people."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from skill_lsp.document.edits import Fix, Span
from skill_lsp.document.problem import SKIPS, Effect, Problem
from skill_lsp.document.quoting import as_scalar
from skill_lsp.document.spelling import near_miss
from skill_lsp.document.units import UNIT_NAMES, measure
from skill_lsp.document.wording import code, series
from skill_lsp.targets.schema import Field, Violation

_COSTS: dict[Violation, tuple[Effect, str]] = {
    "rejects": ("rejects", SKIPS),
    "ignored": ("alters", "ignore it"),
    "cuts": ("alters", "cut it short"),
    "discouraged": ("alters", ""),
    "tolerated": ("harmless", ""),
}


def violated(
    field: Field, rule: str, span: Span, cause: str, remedy: str, how: Violation | None = None
) -> Problem:
    """A problem that costs what the schema says a violation of this field costs."""
    effect, outcome = _COSTS[how or field.violation]
    if how is None:
        outcome = field.get("x-outcome", outcome)
    return Problem(
        rule, "harmless" if field.is_inert and effect == "alters" else effect, span, cause, outcome, remedy
    )


def text_problems(field: Field, label: str, text: str, span: Span) -> Iterator[Problem]:
    """`label` opens each cause, as in "`name`" or "The folder's name"."""
    if field.get("minLength") and not text:
        yield violated(
            field, "missing-field", span, f"{label} is empty", "Give it a value.", field.get("x-missing")
        )
        return
    for ban in field.get("x-forbidden", ()):
        if found := re.search(ban["pattern"], text):
            what = (
                "a space"
                if found[0] == " "
                else code(found[0])
                if found[0].isprintable()
                else ascii(found[0])
            )
            cause = f"{label} {ban.get('says', 'contains')} {what}"
            remedy = ban.get("remedy") or field.get("x-remedy")
            rule = field.get("x-rule", "invalid-value")
            problem = violated(field, rule, span, cause, remedy, ban.get("violation"))
            slug = re.sub(r"[^a-z0-9]+", "-", text.lower()).strip("-")
            if (
                span.end
                and slug
                and not any(re.search(ban["pattern"], slug) for ban in field.get("x-forbidden"))
            ):
                problem = problem._replace(
                    fix=Fix.replacing(span, as_scalar(slug), f"Change to {code(slug)}")
                )
            yield problem
            break
    if field.limit is not None and (size := measure(text, field.unit)) > field.limit:
        how = field.get("x-too-long")
        problem = violated(field, "field-too-long", span, f"{label} is too long", "Shorten it.", how)
        yield problem._replace(detail=f"{size:,} {UNIT_NAMES[field.unit]}, and the limit is {field.limit:,}")


def constraint_problems(field: Field, label: str, value: Any, span: Span) -> Iterator[Problem]:
    for error in _validator(field).iter_errors(value):
        fix = None
        if error.validator == "required":
            missing = [code(key) for key in error.validator_value if key not in error.instance]
            yield violated(field, "missing-field", span, f"{label} has no {series(missing)}", "Add it.")
            return
        if error.validator == "enum":
            allowed = [str(choice) for choice in error.validator_value if choice]
            remedy = f"Use {series(map(code, allowed), 'or')}."
            if meant := near_miss(str(error.instance), allowed):
                remedy, fix = (
                    f"Did you mean {code(meant)}?",
                    Fix.replacing(span, meant, f"Change to {code(meant)}"),
                )
        elif error.validator == "minimum":
            remedy = f"Use {error.validator_value} or more."
        else:
            remedy = field.get("x-remedy") or f"For example: {code(str(field.get('examples')[0]))}."
        cause = f"{code(str(error.instance))} is not a valid value for {label}"
        yield violated(field, "invalid-value", span, cause, remedy)._replace(fix=fix)
        return


@cache
def _validator(field: Field) -> Any:
    # Importing jsonschema takes longer than checking a skill, and most skills have no constrained field.
    from jsonschema import Draft202012Validator
    from referencing import Registry

    return Draft202012Validator(field.constraints, registry=Registry())
