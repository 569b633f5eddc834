"""A hook's event is nearly a known event, so the hook never runs.

A name that is not close to a known one is left alone, since agents gain events all the time.
"""

from collections.abc import Iterator

from skill_lsp.document.problem import Problem
from skill_lsp.lint.known_names import slip_in
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.skill import Item, Marked, Skill

SYNTAX = "events"
_HOOK = "hooks:\n  {}:\n    - hooks:\n        - type: command\n          command: date"
EXAMPLE = Example("claude-code", sample(_HOOK.format("PostTooluse")), sample(_HOOK.format("PostToolUse")))


def check_value(skill: Skill, marked: Marked) -> Iterator[Problem]:
    assert skill.header is not None
    keys = [Item(key.text, skill.header.span(key)) for key, _ in marked.node.pairs()]
    for event in keys or skill.items_in(marked.field, marked.node):
        yield from slip_in(event, marked.field, "misspelt-event", "an event", "never run this hook")
