"""What an agent knows of tools: their names, and the rules that grant them."""

import re
from collections.abc import Callable, Mapping

from skill_lsp.targets.loading.parsed_skill import Item, ParsedSkill
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code


class Flaw(NamedTuple):
    """Why a rule, a name or a matcher does not match what its author meant."""

    # Completes a sentence that starts with the faulty text.
    what: str
    remedy: str
    # The text as it should be, if there is only one way to correct it.
    meant: str | None = None

    def at(self, span: Span, text: str) -> Fault:
        # In a value with escapes, the span is the whole value's.
        is_exact = span.end - span.start == len(text)
        fix = Fix.changing(span, self.meant) if self.meant and is_exact else None
        return Fault(span, f"{code(text)} {self.what}", self.remedy, fix=fix)


class BundledServer(NamedTuple):
    """An MCP server that comes with a skill's plugin."""

    # As the plugin's files call it, and as the agent does.
    own_name: str
    name: str
    # How the names of its tools start, without the final `__`.
    tool_prefix: str


# Takes a tool's name, and what is in the brackets after it.
SpecifierCheck = Callable[[str, str], Flaw | None]


class Tools:
    """A rule is `Tool` or `Tool(specifier)`."""

    # An agent gains tools all the time, so a name that is not here is no fault.
    names: tuple[str, ...] = ()
    # The tools that are known to take a specifier.
    specifiers: Mapping[str, SpecifierCheck] = {}
    # The fields that list the tools which a skill gives up.
    withholding_fields: tuple[str, ...] = ("disallowed-tools",)

    def name_in(self, rule: str) -> str:
        return rule.partition("(")[0]

    def covers(self, rule: str, other: str) -> bool:
        """Whether all that `other` matches is sure to be matched by `rule`."""
        is_server = rule.startswith("mcp__") and rule.removesuffix("__*").count("__") == 1
        return (
            rule == other
            or rule.removesuffix("(*)") == self.name_in(other)
            or (is_server and f"{other}__".startswith(rule.removesuffix("__*") + "__"))
        )

    def also_approved(self, skill: ParsedSkill) -> list[Item]:
        """The tools that a skill gets to use by other means than `allowed-tools`."""
        return []

    def withheld_by(self, skill: ParsedSkill) -> list[str]:
        return [item.text for name in self.withholding_fields for item in skill.items(name)]

    def flaw_in_rule(self, rule: str, field_name: str) -> Flaw | None:
        """`field_name` is that of the top-level field that has the rule."""
        tool, bracket, rest = rule.partition("(")
        if not tool or tool != tool.rstrip():
            meant = f"{tool.rstrip()}({rest}" if tool else None
            return Flaw("is separated from its tool's name", "Remove the space before the bracket.", meant)
        if re.match(r"(?i)mcp(?:[:.]|_(?!_))", tool):
            parts = re.split(r"[:.]", rule)[1:] if rule[3] != "_" and not bracket else []
            meant = "__".join(["mcp", *parts]) if parts else None
            return Flaw("is not how an MCP tool is named", "Write it as `mcp__server__tool`.", meant)
        if tool.startswith("["):
            return Flaw(
                "starts with the bracket of a list that is read as text", "Remove the square brackets."
            )
        if tool.endswith(";") and tool[:-1] in self.names:
            return Flaw(
                "ends with a semicolon", "Put a space or a comma between rules.", rule.removesuffix(";")
            )
        if not bracket:
            name = re.split(r"[:\[{]", tool)[0]
            has_other_brackets = name != tool and name in self.specifiers
            return Flaw("has no round brackets", f"Write `{name}(...)`.") if has_other_brackets else None
        if not rest.endswith(")"):
            return Flaw("does not end with its closing bracket", "Write it as `Tool(specifier)`.")
        check, specifier = self.specifiers.get(tool), rest[:-1]
        return check(tool, specifier) if check and specifier not in ("", "*") else None

    def bundled_servers(self, skill: ParsedSkill) -> list[BundledServer]:
        """The MCP servers of the skill's plugin, if the agent renames them."""
        return []

    def servers_called(self, skill: ParsedSkill) -> list[Item]:
        """The MCP servers that the frontmatter names by themselves, and not in a tool's name."""
        return []
