"""A field does nothing without another.

`agent` and `background` need `context: fork`. In cmagent, `command-dispatch` and `command-tool` need each
other, and a command to dispatch.
"""

from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Effect, Fault, Problem
from skill_lsp.text.wording import series

_EXAMPLE = Example("claude-code", sample("agent: Explore"), sample("agent: Explore\ncontext: fork"))


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    assert skill.header is not None
    lacking = [
        f"`{name}`" if value is None else f"`{name}: {str(value).lower()}`"
        for name, value in field_value.field.needs.items()
        if not _is_met(skill, name, value)
    ]
    if lacking:
        # A field that is false loses nothing by being ignored.
        effect: Effect = "harmless" if field_value.value is False else "alters"
        span, cause = skill.header.span(field_value.key), f"`{field_value.key.text}` needs {series(lacking)}"
        yield Fault(span, cause, "Add that, or remove this field.").costing(effect, "ignore it")


def _is_met(skill: Skill, name: str, value: object) -> bool:
    has_own_finding = any(problem.fault.field == name for problem in skill.problems)
    return has_own_finding or (
        bool(skill.fields.get(name)) if value is None else skill.fields.get(name) == value
    )


register(Rule("missing-companion", __doc__, _EXAMPLE, ValueCheck(_check, syntax="needs")))
