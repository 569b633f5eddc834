"""A hook's matcher matches no tool, or is ignored.

A matcher is a list of exact names, such as `Edit|Write`, or else a JavaScript regular expression. It is
compared with the tool's name alone, so the `Bash(git *)` of a tool rule never matches, nor does an MCP
server's bare name. Some events take no matcher, and run the hook every time.
"""

from collections.abc import Iterator

from skill_lsp.document.yaml.entries import removing
from skill_lsp.lint.analyses.known_names import misspelling
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, Problem

_HOOK = "hooks:\n  PostToolUse:\n    - matcher: {}\n      hooks: [{{type: command, command: date}}]"
_EXAMPLE = Example("claude-code", sample(_HOOK.format("(Edit|Write")), sample(_HOOK.format("Edit|Write")))


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    assert skill.header is not None
    hooks, matcher, node = skill.target.hooks, field_value.value, field_value.node
    event, span = hooks.event_at(field_value.path), skill.header.span(node)
    if event is None:
        return
    if hooks.ignores_matcher(matcher, event):
        fault = Fault(
            span, f"`{event}` takes no matcher", "Remove it.", fix=removing(skill.header, field_value.key)
        )
        yield fault.costing("alters", "run this hook every time")
    elif flaw := hooks.flaw_in_matcher(matcher, event):
        yield flaw.at(span, matcher).costing("alters", "never run this hook")
    for offset, name in hooks.tools_in_matcher(matcher, event):
        tool = Item(name, skill.header.span_within(node, name, offset))
        if flaw := hooks.flaw_in_matched_tool(name):
            yield flaw.at(tool.span, name).costing("alters", "match none of its tools")
        yield from misspelling(tool, skill.target.tools.names, "a tool", "match nothing with it")


register(Rule("dead-matcher", __doc__, _EXAMPLE, ValueCheck(_check, syntax="matcher")))
