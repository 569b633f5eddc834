"""Where Claude Code's own files name a skill."""

import re
from collections.abc import Callable, Iterator

from skill_lsp.document.source import Document
from skill_lsp.targets.agents.claude_code.places import project_paths
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.naming import Naming, NamingFile, SkillName, listed_names
from skill_lsp.text.edits import Span

# `Skill(name)`, or with any arguments, `Skill(name *)` and `Skill(name:*)`. `Skill(plugin:*)` looks the same.
_RULE = r"\bSkill\(/?([\w.-]+(?::[\w.-]+)*)(?::\*| [^()\n]*)?\)"
_SUBAGENTS = ".claude/agents"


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
        yield from super().files(env, plugin, user_path)
        places = [*project_paths(env, _SUBAGENTS), user_path(_SUBAGENTS)]
        if plugin:
            places += plugin.agents
        for place in filter(None, places):
            yield from (NamingFile(path, self._in_subagent) for path in _markdown_at(place, env))

    def in_rules(self, text: str, within: Span) -> Iterator[SkillName]:
        return (SkillName(Span(*rule.span(1)), "rule") for rule in re.compile(_RULE).finditer(text, *within))

    def _in_subagent(self, document: Document) -> Iterator[SkillName]:
        if header := document.frontmatter:
            yield from self.in_rules_of(header)
            yield from listed_names(header, "skills", "preload")


def _markdown_at(path: str, env: Environment) -> Iterator[str]:
    """The file itself, or those in and below a folder."""
    if path.endswith(".md"):
        yield path
    listing = env.disk.listing(path)
    yield from (f"{path}/{name}" for name in listing.files if name.endswith(".md"))
    for name in listing.folders:
        if name not in listing.links:
            yield from _markdown_at(f"{path}/{name}", env)
