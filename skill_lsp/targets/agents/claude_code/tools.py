"""Claude Code's tools, and the rules that grant or withhold them."""

import re
from functools import partial

from skill_lsp.targets.calling.tools import BundledServer, Flaw, Tools
from skill_lsp.targets.loading.parsed_skill import Item, ParsedSkill

# No subcommand of these has a colon in it, as `npm run test:unit` and `rake db:migrate` do.
_COLON_FOR_SPACE = r"(?:[\w.-]{2,}|(?:git|gh|docker|kubectl) [a-z-]+):(?!\*\Z)"
_TOO_BROAD_TO_ALLOW = ("*", "mcp__*")


def _check_command(tool: str, command: str) -> Flaw | None:
    if re.search(r":\* ?[,|]|\*, ", command) or re.match(r"(\w+) [\w -]+, ?\1 ", command):
        return Flaw("lists several commands", "Give each a rule of its own.")
    if re.match(_COLON_FOR_SPACE, command):
        spaced = re.sub(r":(?!\*\Z)", " ", command)
        remedy = "Use a space; a colon is special only in a final `:*`."
        return Flaw("has a colon between the words of a command", remedy, f"{tool}({spaced})")
    if re.fullmatch(r"""(["'])[^"']*\*\1""", command):
        return Flaw("has quotes around its pattern", "Remove them.", f"{tool}({command[1:-1]})")
    return None


def _check_domain(tool: str, specifier: str) -> Flaw | None:
    if re.fullmatch(r"domain:[^/]+", specifier):
        return None
    # With a path, the author meant less than the whole domain.
    host = re.fullmatch(r"(?:domain:)?(?:https?://)?([\w-]++(?:\.[\w-]++)++)(?:/\**)?", specifier)
    meant = host and f"{tool}(domain:{host[1]})"
    return Flaw("does not name a domain", f"Write it as `{tool}(domain:example.com)`.", meant)


def _accept_path(tool: str, path: str) -> None:
    """Any text can be a pattern of paths."""


def _refuse_path(tool: str, path: str, *, covered_by: str) -> Flaw:
    remedy = f"Write `{covered_by}(...)`, which covers it."
    return Flaw(f"has a path, which is never consulted for `{tool}`", remedy, f"{covered_by}({path})")


class ClaudeCodeTools(Tools):
    names = tuple(
        "Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation "
        "EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP "
        "Monitor NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger "
        "ReportFindings ScheduleWakeup SendFeedback SendMessage SendUserFile ShareOnboardingGuide Skill Task "
        "TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch WaitForMcpServers "
        "WebFetch WebSearch Workflow Write MultiEdit LS BashOutput KillShell SlashCommand "
        "NotebookRead".split()
    )
    specifiers = {
        "Bash": _check_command,
        "PowerShell": _check_command,
        "WebFetch": _check_domain,
        "Read": _accept_path,
        "Edit": _accept_path,
        "Glob": partial(_refuse_path, covered_by="Read"),
        **dict.fromkeys(("Write", "NotebookEdit", "MultiEdit"), partial(_refuse_path, covered_by="Edit")),
    }
    withholding_fields = ("disallowed-tools", "disallowedTools")

    def covers(self, rule: str, other: str) -> bool:
        from skill_lsp.targets.agents.claude_code.specifiers import covers_specifier

        return super().covers(rule, other) or covers_specifier(rule, other)

    def flaw_in_rule(self, rule: str, field_name: str) -> Flaw | None:
        if field_name == "allowed-tools" and rule in _TOO_BROAD_TO_ALLOW:
            return Flaw("is too broad to be allowed", "Name each tool or server.")
        return super().flaw_in_rule(rule, field_name)

    def bundled_servers(self, skill: ParsedSkill) -> list[BundledServer]:
        from skill_lsp.targets.agents.claude_code.mcp import bundled_servers

        return bundled_servers(skill.plugin, skill.env) if skill.plugin else []

    def servers_called(self, skill: ParsedSkill) -> list[Item]:
        header = skill.header
        if header is None or "hooks" not in skill.fields:
            return []
        hooks = (header.entries_of(node) for node in header.entries["hooks"][1].walk())
        servers = (hook["server"][1] for hook in hooks if "server" in hook and "tool" in hook)
        return [Item(server.text, header.span(server)) for server in servers]
