"""The rules and folders that a skill's commands are checked against, and the answer for each."""

import re
from functools import cached_property

from skill_lsp.targets.agents.claude_code.settings import permission_settings
from skill_lsp.targets.agents.claude_code.shell.check import obstacles
from skill_lsp.targets.agents.claude_code.shell.commands import FROM_CALL, FROM_SHELL
from skill_lsp.targets.agents.claude_code.shell.obstacles import Obstacle, with_code_spans
from skill_lsp.targets.agents.claude_code.shell.rules import Folders, Policy, RuleList, is_read_whole
from skill_lsp.targets.calling.inline_shell import PERMITTED, Permission
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.wording import code

# Stand-ins for folders that differ from one machine to the next. No real path has this character.
_FOLDER = "/\ue002{}\ue002".format
_FROM_SESSION = r"\$\{(?:CLAUDE_SESSION_ID|CLAUDE_EFFORT|user_config\.[\w-]+)\}"


class CommandJudge:
    """With `is_portable`, a refusal must hold on any machine, and not only on this one."""

    def __init__(self, skill: ParsedSkill, granted: list[str], *, is_portable: bool) -> None:
        self._skill = skill
        self._is_portable = is_portable
        self._granted = granted
        self._settings = permission_settings(skill.env, from_any_folder=is_portable)
        self._home = skill.env.home or _FOLDER("home")

    def permission(self, command: str) -> Permission:
        settings = self._settings
        if self._skill.fields.get("shell", "bash") != "bash":
            return Permission("unknown", "The check of PowerShell is not modelled")
        if unread := settings.unreadable:
            return Permission("unknown", f"{code(self._skill.env.short_path(unread))} could not be read")
        text = re.sub(_FROM_SESSION, FROM_CALL, self._expanded(command))
        found = obstacles(text, self._policy)
        sure = [obstacle for obstacle in found if obstacle.is_sure]
        if settings.leniency and found and not found[0].is_forbidden:
            return Permission("unknown", f"{settings.leniency} may allow more than the rules do")
        if not sure:
            return Permission("unknown", with_code_spans(self._shown(found[0].cause))) if found else PERMITTED
        # Of several obstacles, one that no rule removes matters most.
        first = min(sure, key=lambda obstacle: obstacle.rule is not None)
        return Permission(
            "refused", with_code_spans(self._shown(first.cause)), self._rules_to_add(sure, text), first.remedy
        )

    def _rules_to_add(self, found: list[Obstacle], text: str) -> tuple[str, ...]:
        """The rules to add. Empty unless they remove every sure obstacle."""
        rules = [self._shown(obstacle.rule) for obstacle in found if obstacle.rule]
        if any(re.search("[\n…]", rule) for rule in rules):
            return ()
        remaining = obstacles(text, self._policy._replace(allow=self._allowed(self._granted + rules)))
        return () if any(obstacle.is_sure for obstacle in remaining) else tuple(dict.fromkeys(rules))

    def _allowed(self, granted: list[str]) -> RuleList:
        own = [self._expanded(rule) for rule in granted if is_read_whole(rule)]
        return RuleList(own + self._settings.allow)

    @cached_property
    def _policy(self) -> Policy:
        settings, scope = self._settings, self._skill.candidate.root.scope
        project = self._folders["CLAUDE_PROJECT_DIR"]
        working = (project, *settings.extra_folders)
        if scope == "project":
            working += (self._skill.env.project,)
        # A published skill does not take its repository's settings along.
        takes_settings = not self._is_portable or scope in ("project", "user")
        return Policy(
            self._allowed(self._granted),
            RuleList(settings.ask if takes_settings else []),
            RuleList(settings.deny if takes_settings else []),
            Folders(project, self._home, working),
            settings.accepts_edits,
        )

    @cached_property
    def _folders(self) -> dict[str, str]:
        """The value of each variable that stands for a folder."""
        candidate, plugin = self._skill.candidate, self._skill.plugin
        project = _FOLDER("project") if self._is_portable else self._skill.env.project
        folders, own = {"CLAUDE_PROJECT_DIR": project}, candidate.folder
        if plugin:
            plugins = f"{self._home}/.claude/plugins"
            installed = f"{plugins}/cache{_FOLDER('marketplace')}/{plugin.name}{_FOLDER('version')}"
            folders["CLAUDE_PLUGIN_ROOT"] = installed if self._is_portable else plugin.folder
            folders["CLAUDE_PLUGIN_DATA"] = f"{plugins}/data{_FOLDER('plugin')}"
            own = folders["CLAUDE_PLUGIN_ROOT"] + own.removeprefix(plugin.folder)
        elif self._is_portable and candidate.root.scope != "user":
            own = f"{project}/.claude/skills/{candidate.default_name}"
        return folders if candidate.is_flat else folders | {"CLAUDE_SKILL_DIR": own}

    def _expanded(self, text: str) -> str:
        return re.sub(r"\$\{(\w+)\}", lambda match: self._folders.get(match[1], match[0]), text)

    def _shown(self, text: str) -> str:
        """With the variables back in place of their values."""
        for name, folder in sorted(self._folders.items(), key=lambda item: -len(item[1])):
            text = text.replace(folder, f"${{{name}}}")
        text = text.replace(f"(/{self._home}/", "(~/").replace(_FOLDER("home"), "~")
        return re.sub(f"[{FROM_CALL}{FROM_SHELL}]", "…", text)
