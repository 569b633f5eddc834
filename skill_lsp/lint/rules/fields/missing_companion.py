"""A field does nothing without another.

`agent` and `background` need `context: fork`. In cmagent, `command-dispatch` and `command-tool` need each
other, and a command to dispatch.
"""

from collections.abc import Iterator

from skill_lsp.document.yaml.entries import fix_of, insertion
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Effect, Fault, Problem
from skill_lsp.text.wording import code, series

_EXAMPLE = Example("claude-code", sample("agent: Explore"), sample("agent: Explore\ncontext: fork"))


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    assert skill.header is not None
    header, key = skill.header, field_value.key
    lacking = {
        name: value for name, value in field_value.field.needs.items() if not _is_met(skill, name, value)
    }
    if not lacking:
        return
    lines = [name if value is None else f"{name}: {str(value).lower()}" for name, value in lacking.items()]
    wanted = series(map(code, lines))
    can_add = None not in lacking.values() and header.entries.keys().isdisjoint(lacking)
    fix = fix_of(f"Add {wanted}", insertion(header, key, lines)) if can_add else None
    # A field that is false loses nothing by being ignored.
    effect: Effect = "harmless" if field_value.value is False else "alters"
    fault = Fault(
        header.span(key), f"`{key.text}` needs {wanted}", "Add that, or remove this field.", fix=fix
    )
    yield fault.costing(effect, "ignore it")


def _is_met(skill: Skill, name: str, value: object) -> bool:
    has_own_finding = any(problem.fault.field == name for problem in skill.problems)
    return has_own_finding or (
        bool(skill.fields.get(name)) if value is None else skill.fields.get(name) == value
    )


register(Rule("missing-companion", __doc__, _EXAMPLE, ValueCheck(_check, syntax="needs")))
