"""A tool rule can never match.

A rule is `Tool` or `Tool(specifier)`. The words of a command are separated by spaces, and a colon is special
only in a final `:*`, so `Bash(git:log:*)` matches no command. Each command needs a rule of its own, a web
address needs `domain:`, and some tools never look at their specifier. An MCP tool is `mcp__server__tool`.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.schema import Field
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "claude-code", sample("allowed-tools: Bash(git:log:*)"), sample("allowed-tools: Bash(git log:*)")
)
# No subcommand of these has a colon in it, as `npm run test:unit` and `rake db:migrate` do.
_COLON_FOR_SPACE = r"(?:[\w.-]{2,}|(?:git|gh|docker|kubectl) [a-z-]+):(?!\*\Z)"

# The end of a sentence about the rule, and the remedy.
Flaw = tuple[str, str]


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    # Only a rule inside a hook has an event.
    events = field_value.field.get("x-tool-events") if len(field_value.path) > 2 else None
    for rule, span in skill.items_in(field_value.field, field_value.node):
        if events and field_value.path[1] not in events:
            cause = (
                f"{code(str(field_value.path[1]))} is not an event of a tool, and this hook has a tool rule"
            )
            yield Fault(span, cause, f"Remove `{field_value.key.text}`.").costing("alters", "never run it")
        elif flaw := _flaw(rule, field_value.field):
            yield Fault(span, f"{code(rule)} {flaw[0]}", flaw[1]).costing("alters", "match nothing with it")


def _flaw(rule: str, field: Field) -> Flaw | None:
    tool, bracket, rest = rule.partition("(")
    specifiers = field.get("x-specifiers", {})
    if rule in field.get("x-skipped", ()):
        return "is too broad to be allowed", "Name each tool or server."
    if not tool or tool != tool.rstrip():
        return "is parted from its tool's name", "Remove the space before the bracket."
    if re.match(r"(?i)mcp(?:[:.]|_(?!_))", tool):
        return "is not how an MCP tool is named", "Write it as `mcp__server__tool`."
    if tool.startswith("["):
        return "starts with the bracket of a list that is read as text", "Remove the square brackets."
    if tool.endswith(";") and tool[:-1] in field.get("x-known", ()):
        return "ends with a semicolon", "Put a space or a comma between rules."
    if not bracket:
        name = re.split(r"[:\[{]", tool)[0]
        is_misspelt = name != tool and name in specifiers
        return ("has no round brackets", f"Write `{name}(...)`.") if is_misspelt else None
    if not rest.endswith(")"):
        return "does not end with its closing bracket", "Write it as `Tool(specifier)`."
    kind, specifier = specifiers.get(tool, ""), rest[:-1]
    if specifier in ("", "*"):
        return None
    if kind == "command":
        return _command_flaw(specifier)
    if kind == "domain" and not re.fullmatch(r"domain:[^/]+", specifier):
        return "does not name a domain", f"Write it as `{tool}(domain:example.com)`."
    if kind.startswith("use "):
        return (
            f"has a path, which is never consulted for `{tool}`",
            f"Write `{kind.removeprefix('use ')}(...)`, which covers it.",
        )
    return None


def _command_flaw(command: str) -> Flaw | None:
    if re.search(r":\* ?[,|]|\*, ", command) or re.match(r"(\w+) [\w -]+, ?\1 ", command):
        return "lists several commands", "Give each a rule of its own."
    if re.match(_COLON_FOR_SPACE, command):
        return (
            "has a colon between the words of a command",
            "Use a space; a colon is special only in a final `:*`.",
        )
    if re.fullmatch(r"""(["'])[^"']*\*\1""", command):
        return "has quotes around its pattern", "Remove them."
    return None


register(Rule("dead-tool-rule", __doc__, _EXAMPLE, ValueCheck(_check, syntax="tools")))
