"""A plugin's own MCP server is named without the plugin's prefix.

In Claude Code, the tools of the server `gauge` in the plugin `harbour` are `mcp__plugin_harbour_gauge__*`,
and a hook of type `mcp_tool` calls it `plugin:harbour:gauge`. The short name works only for a user who has
set up that server separately, so a tool rule or a matcher with it matches nothing. A skill that gives both
names is left alone. In the body it is only info, since the model can see the real names.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.lint.analyses.intent import MAX_CANDIDATES
from skill_lsp.lint.analyses.joined_fixes import with_joined_fixes
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, ValueCheck, register
from skill_lsp.targets.calling.tools import BundledServer
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_PLUGIN = {
    "../../.claude-plugin/plugin.json": '{"name": "harbour"}\n',
    "../../.mcp.json": '{"mcpServers": {"gauge": {"command": "gauge"}}}\n',
}
_IN_PLUGIN = f"../../skills/{EXAMPLE_PATH}"
_EXAMPLE = Example(
    "claude-code",
    {_IN_PLUGIN: sample("allowed-tools: mcp__gauge__level")} | _PLUGIN,
    {_IN_PLUGIN: sample("allowed-tools: mcp__plugin_harbour_gauge__level")} | _PLUGIN,
)
_MATCHES_NONE = "match none of them with this name"


def _check(skill: Skill) -> Iterator[Problem]:
    servers = skill.target.tools.bundled_servers(skill)
    for server in servers[:MAX_CANDIDATES]:
        wrong = _wrong_names(server, servers)
        yield from with_joined_fixes(list(_in_fields(skill, server, wrong)))
        if server.tool_prefix not in skill.body_text:
            found = [_fault(span, server, skill) for span in _spans(wrong, skill, skill.body)]
            yield from islice(with_joined_fixes([fault.costing("harmless") for fault in found]), 1)


def _in_fields(skill: Skill, server: BundledServer, wrong: str) -> Iterator[Problem]:
    if skill.header is None:
        return
    for name, span in skill.target.tools.servers_called(skill):
        if name in (server.own_name, server.tool_prefix.removeprefix("mcp__")):
            cause = f"The plugin's server {code(server.own_name)} is called {code(server.name)}"
            fix = Fix.changing(span, skill.header.scalar_for(server.name))
            yield Fault(span, cause, "Use that name.", fix=fix).costing("alters", "not find it for this hook")
    for value in skill.field_values:
        has_real_name = server.tool_prefix in skill.span(value.path[0]).of(skill.document.text)
        if value.field.syntax == "tools" and not has_real_name:
            for span in _spans(wrong, skill, skill.header.span(value.node)):
                yield _fault(span, server, skill).costing("alters", _MATCHES_NONE)


def _check_matcher(skill: Skill, matcher: FieldValue) -> Iterator[Problem]:
    if skill.header is None or "mcp__" not in str(matcher.value):
        return
    servers = skill.target.tools.bundled_servers(skill)
    matchers = [str(value.value) for value in skill.field_values if value.field.syntax == "matcher"]
    for server in servers[:MAX_CANDIDATES]:
        if not any(server.tool_prefix in other for other in matchers):
            spans = _spans(_wrong_names(server, servers), skill, skill.header.span(matcher.node))
            yield from with_joined_fixes(
                [_fault(span, server, skill).costing("alters", _MATCHES_NONE) for span in spans]
            )


def _wrong_names(server: BundledServer, servers: list[BundledServer]) -> str:
    """A pattern for the prefix with words left out of it, or with other marks between them."""

    def loosely(text: str) -> str:
        return "[-_:. ]+".join(re.findall(r"[A-Za-z0-9]+", text)) or "(?!)"

    plugin = loosely(server.name.removeprefix("plugin:").removesuffix(f":{server.own_name}"))
    real = "|".join(re.escape(other.tool_prefix) for other in servers)
    end = r"(?=__|(?![\w:-]))"
    return rf"(?<!\w)(?!(?:{real}){end})mcp__(?:plugin[_:])?(?:{plugin}[_:]+)?{loosely(server.own_name)}{end}"


def _spans(pattern: str, skill: Skill, within: Span) -> list[Span]:
    matches = re.compile(pattern).finditer(skill.document.text, *within)
    return [Span(*match.span()) for match in islice(matches, MAX_CANDIDATES)]


def _fault(span: Span, server: BundledServer, skill: Skill) -> Fault:
    cause = f"The tools of the plugin's server {code(server.own_name)} start with {code(server.tool_prefix)}"
    remedy = f"Write that in place of {code(span.of(skill.document.text))}."
    return Fault(span, cause, remedy, fix=Fix.changing(span, server.tool_prefix))


_CHECK = SkillCheck(_check, needs=(one_of("mcp__", "mcp_tool"),))
register(
    Rule("unprefixed-mcp-tool", __doc__, _EXAMPLE, _CHECK, value_check=ValueCheck(_check_matcher, "matcher"))
)
