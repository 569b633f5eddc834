"""A hook's event is nearly a known event, so the hook never runs.

A name that is not close to a known one is left alone, since agents gain events all the time. Where events
are keys, as in Claude Code, a slip is a `misspelt-field`.
"""

from collections.abc import Iterator

from skill_lsp.document.problem import Problem
from skill_lsp.lint.known_names import slip_in
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.skill import Marked, Skill

SYNTAX = "events"
_HOOK = "hooks:\n  - name: log\n    events: [{}]\n    command: date"
EXAMPLE = Example("cmagent", sample(_HOOK.format("on_sesion_end")), sample(_HOOK.format("on_session_end")))


def check_value(skill: Skill, marked: Marked) -> Iterator[Problem]:
    for event in skill.items_in(marked.field, marked.node):
        yield from slip_in(event, marked.field, "misspelt-event", "an event", "never run this hook")
