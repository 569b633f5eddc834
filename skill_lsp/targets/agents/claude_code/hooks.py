"""Claude Code's hooks. A matcher is a list of exact names, or else a JavaScript regular expression."""

import re
from collections.abc import Iterator

from skill_lsp.targets.agents.claude_code.tools import ClaudeCodeTools
from skill_lsp.targets.calling.hooks import Hooks
from skill_lsp.targets.calling.tools import Flaw
from skill_lsp.targets.loading.decode import KeyPath
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.wording import code

# A bad hook on these events may have been a guard, so the skill then gets no hooks at all.
GUARD_EVENTS = ("PreToolUse", "PermissionRequest")
_EVENTS_WITHOUT_MATCHER = (
    "PostToolBatch Stop TaskCreated TaskCompleted TeammateIdle UserPromptSubmit CwdChanged MessageDisplay "
    "WorktreeCreate WorktreeRemove".split()
)
_MATCH_ALL = ("", "*", ".*")
_LIST_OF_NAMES = r"[\w,| -]+"


class ClaudeCodeHooks(Hooks):
    tool_events = (*GUARD_EVENTS, "PostToolUse", "PostToolUseFailure", "PermissionDenied")

    def event_at(self, path: KeyPath) -> str | None:
        return str(path[1]) if path[0] == "hooks" else None

    def ignores_matcher(self, matcher: str, event: str) -> bool:
        return event in _EVENTS_WITHOUT_MATCHER and matcher not in _MATCH_ALL

    def flaw_in_matcher(self, matcher: str, event: str) -> Flaw | None:
        if matcher in _MATCH_ALL or re.fullmatch(_LIST_OF_NAMES, matcher):
            return None
        from skill_lsp.text.regexes import javascript_regex_flaw

        if what := javascript_regex_flaw(matcher):
            return Flaw(what, "Fix it; `.*` matches anything.")
        if event in self.tool_events and _is_tool_rule(matcher):
            what = "is a tool rule, and a matcher sees only the tool's name"
            return Flaw(what, "Keep the name here, and put the rule in `if`.")
        return None

    def tools_in_matcher(self, matcher: str, event: str) -> Iterator[tuple[int, str]]:
        if event in self.tool_events and re.fullmatch(_LIST_OF_NAMES, matcher):
            yield from ((name.start(), name[0]) for name in re.finditer(r"[\w-]+", matcher))

    def flaw_in_matched_tool(self, name: str) -> Flaw | None:
        is_server = re.fullmatch(r"mcp__(?:(?!__).)+", name)
        meant = f"{name}__.*"
        return Flaw("names a server", f"Write {code(meant)}.", meant) if is_server else None

    def folders(self, skill: ParsedSkill) -> dict[str, str]:
        # Outside a plugin, this variable is a hook's only way to its skill's folder.
        folders = {"CLAUDE_PLUGIN_ROOT": skill.plugin.folder if skill.plugin else skill.candidate.folder}
        in_project = dict.fromkeys(("", "CLAUDE_PROJECT_DIR"), skill.env.project)
        return folders | in_project if skill.candidate.root.scope == "project" else folders

    def unset_variables(self, skill: ParsedSkill) -> tuple[str, ...]:
        return ("CLAUDE_SKILL_DIR",) if skill.plugin else ("CLAUDE_SKILL_DIR", "CLAUDE_PLUGIN_DATA")


def _is_tool_rule(matcher: str) -> bool:
    """`Bash(Output)?` and `Task(Get|List)` are real regular expressions."""
    rule = re.fullmatch(r"(\w+)\(([^A-Z?|][^|]*)\)", matcher)
    return rule is not None and rule[1] in ClaudeCodeTools.names and rule[2] != ".*"
