"""A hook's event is nearly a known event, so the hook never runs.

A name that is not close to a known one is left alone, since agents gain events all the time. Where events
are keys, as in Claude Code, a misspelling is a `misspelt-field`.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.known_names import misspelling
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Problem

_HOOK = "user-invocable: true\nhooks:\n  - name: log\n    events: [{}]\n    command: date"
_EXAMPLE = Example("cmagent", sample(_HOOK.format("on_sesion_end")), sample(_HOOK.format("on_session_end")))


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    for event in skill.items_in(field_value.field, field_value.node):
        yield from misspelling(event, skill.target.hooks.events, "an event", "never run this hook")


register(Rule("misspelt-event", __doc__, _EXAMPLE, ValueCheck(_check, syntax="events")))
