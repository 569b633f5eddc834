"""Where Claude Code's own files name a skill."""

import re
from collections.abc import Callable, Iterator

from skill_lsp.document.source import Document
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.naming import Naming, NamingFile, SkillName, listed_names
from skill_lsp.text.edits import Span

# `Skill(name)`, or with any arguments, `Skill(name *)` and `Skill(name:*)`. `Skill(plugin:*)` looks the same.
_RULE = r"\bSkill\(/?([\w.-]+(?::[\w.-]+)*)(?::\*| [^()\n]*)?\)"


class ClaudeCodeNaming(Naming):
    def __init__(self) -> None:
        super().__init__(
            instructions=("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
            project_settings=dict.fromkeys(
                (".claude/settings.json", ".claude/settings.local.json"), "skillOverrides"
            ),
            user_settings={".claude/settings.json": "skillOverrides"},
        )

    def files(
        self, env: Environment, plugin: Plugin | None, user_path: Callable[[str], str | None]
    ) -> Iterator[NamingFile]:
        from skill_lsp.targets.agents.claude_code.subagents import subagent_files

        yield from super().files(env, plugin, user_path)
        for file in subagent_files(env, [plugin] if plugin else []):
            yield NamingFile(file.path, self._in_subagent)

    def in_rules(self, text: str, within: Span) -> Iterator[SkillName]:
        return (SkillName(Span(*rule.span(1)), "rule") for rule in re.compile(_RULE).finditer(text, *within))

    def _in_subagent(self, document: Document) -> Iterator[SkillName]:
        if header := document.frontmatter:
            yield from self.in_rules_of(header)
            yield from listed_names(header, "skills", "preload")
