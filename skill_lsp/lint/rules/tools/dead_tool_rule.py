"""A tool rule can never match.

A rule is `Tool` or `Tool(specifier)`. The words of a command are separated by spaces, and a colon is special
only in a final `:*`, so `Bash(git:log:*)` matches no command. Each command needs a rule of its own, a web
address needs `domain:`, and some tools never look at their specifier. An MCP tool is `mcp__server__tool`.
"""

from collections.abc import Iterator

from skill_lsp.document.yaml.entries import removing
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "claude-code", sample("allowed-tools: Bash(git:log:*)"), sample("allowed-tools: Bash(git log:*)")
)


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    assert skill.header is not None
    hooks, path = skill.target.hooks, field_value.path
    event = hooks.event_at(path)
    for rule, span in skill.items_in(field_value.field, field_value.node):
        if event and event not in hooks.tool_events:
            cause = f"{code(event)} is not an event of a tool, and this hook has a tool rule"
            fix = removing(skill.header, field_value.key)
            yield Fault(span, cause, f"Remove `{field_value.key.text}`.", fix=fix).costing(
                "alters", "never run it"
            )
        elif flaw := skill.target.tools.flaw_in_rule(rule, str(path[0])):
            yield flaw.at(span, rule).costing("alters", "match nothing with it")


register(Rule("dead-tool-rule", __doc__, _EXAMPLE, ValueCheck(_check, syntax="tools")))
