"""A hook's matcher matches no tool, or is ignored.

A matcher is a list of exact names, such as `Edit|Write`, or else a JavaScript regular expression. It is
compared with the tool's name alone, so the `Bash(git *)` of a tool rule never matches, nor does an MCP
server's bare name. Some events take no matcher, and run the hook every time.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.analyses.known_names import slip_in
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_HOOK = "hooks:\n  PostToolUse:\n    - matcher: {}\n      hooks: [{{type: command, command: date}}]"
_EXAMPLE = Example("claude-code", sample(_HOOK.format("(Edit|Write")), sample(_HOOK.format("Edit|Write")))
_NEVER = "never run this hook"


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    assert skill.header is not None
    matcher, field, event = field_value.value, field_value.field, field_value.path[1]
    if not isinstance(matcher, str) or matcher in ("", "*", ".*"):
        return
    span, is_for_tools = skill.header.span(field_value.node), event in field.get("x-tool-events", ())
    if event in field.get("x-ignored-events", ()):
        yield Fault(span, f"`{event}` takes no matcher", "Remove it.").costing(
            "alters", "run this hook every time"
        )
    elif re.fullmatch(r"[\w,| -]+", matcher):
        for name in re.finditer(r"[\w-]+", matcher) if is_for_tools else ():
            item = Item(name[0], skill.header.span_within(field_value.node, name[0], name.start()))
            if re.fullmatch(r"mcp__(?:(?!__).)+", item.text):
                cause, remedy = f"{code(item.text)} names a server", f"Write {code(item.text + '__.*')}."
                yield Fault(item.span, cause, remedy).costing("alters", "match none of its tools")
            yield from slip_in(item, field, "a tool", "match nothing with it")
    elif flaw := _flaw(matcher):
        yield Fault(span, f"{code(matcher)} {flaw}", "Mend it; `.*` matches anything.").costing(
            "alters", _NEVER
        )
    elif is_for_tools and _is_tool_rule(matcher, field.get("x-known", ())):
        cause = f"{code(matcher)} is a tool rule, and a matcher sees only the tool's name"
        yield Fault(span, cause, "Keep the name here, and put the rule in `if`.").costing("alters", _NEVER)


def _flaw(matcher: str) -> str | None:
    from skill_lsp.text.regexes import javascript_regex_flaw

    return javascript_regex_flaw(matcher)


def _is_tool_rule(matcher: str, tools: list[str]) -> bool:
    """`Bash(Output)?` and `Task(Get|List)` are honest patterns."""
    rule = re.fullmatch(r"(\w+)\(([^A-Z?|][^|]*)\)", matcher)
    return rule is not None and rule[1] in tools and rule[2] != ".*"


register(Rule("dead-matcher", __doc__, _EXAMPLE, ValueCheck(_check, syntax="matcher")))
