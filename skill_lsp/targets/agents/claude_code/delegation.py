"""How Claude Code finds the skill or the subagent that a name stands for."""

import re
from collections.abc import Collection, Iterable, Sequence

from skill_lsp.document.source import Document
from skill_lsp.targets.agents.claude_code import names, subagents
from skill_lsp.targets.agents.claude_code.names import ClaudeCodeTraits
from skill_lsp.targets.agents.claude_code.naming import ClaudeCodeNaming
from skill_lsp.targets.agents.claude_code.roots import user_folder
from skill_lsp.targets.agents.claude_code.settings import settings_of
from skill_lsp.targets.calling.delegation import NamedSkill, Subagent, SubagentFile, Use, last_part
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.environment import Environment, setting
from skill_lsp.targets.loading.parsed_skill import Item, ParsedSkill
from skill_lsp.targets.naming import listed_names
from skill_lsp.text.edits import Span

_VALUE = r"""["'`]* ?[:=] ?["'`]*(\w[\w-]*+(?::\w[\w-]*+)*+)(?![ :]?[\w<{\[$])"""
_RULE_FIELDS: dict[str, Use] = {
    "allowed-tools": "allow",
    "disallowed-tools": "deny",
    "disallowedTools": "deny",
}


class ClaudeCodeDelegation:
    default_subagent = subagents.GENERAL_PURPOSE
    subagent_field, preload_field = "agent", "skills"
    skill_tool, subagent_parameter = "Skill", "subagent_type"
    built_in_skills: Collection[str] = names.BUILT_IN | {"review"}

    def subagent_files(self, env: Environment, plugins: Iterable[Plugin]) -> list[SubagentFile]:
        return subagents.subagent_files(env, plugins)

    def subagents(self, env: Environment, plugins: Iterable[Plugin], word: str = "") -> list[Subagent]:
        found, word = [], last_part(word)
        for file in self.subagent_files(env, plugins):
            document = env.disk.read(file.path)
            if word in file.path or word in document.text:
                found.append(subagents.read_subagent(file, document))
        return [*found, *subagents.BUILT_IN]

    def is_fork(self, skill: ParsedSkill) -> bool:
        return skill.fields.get("context") == "fork"

    def subagent_named_by(self, skill: ParsedSkill) -> Item | None:
        name = skill.fields.get("agent")
        if not (name and isinstance(name, str) and skill.header and self.is_fork(skill)):
            return None
        pair = skill.header.entries.get("agent")
        return pair and Item(name, skill.header.span_within(pair[1], name))

    def subagents_started(self, skill: ParsedSkill) -> list[Item]:
        if self.subagent_parameter not in skill.document.text:
            return []
        calls = re.compile(self.subagent_parameter + _VALUE).finditer(skill.document.text, *skill.body)
        return [Item(call[1], Span(*call.span(1))) for call in calls]

    def why_lacks(self, subagent: Subagent | None, tool: str) -> str | None:
        return subagents.why_lacks(subagent, tool)

    def tools_wanted(self, skill: ParsedSkill) -> list[Item]:
        """Inline shell runs before the fork starts, and needs its rules whatever tools the fork has."""
        has_shell = bool(skill.inline_commands)
        rules = skill.items("allowed-tools")
        return [
            rule for rule in rules if not (has_shell and rule.text.startswith(("Bash", "Read(", "Edit(")))
        ]

    def in_skill(self, skill: ParsedSkill) -> list[NamedSkill]:
        text, found = skill.document.text, []
        for field, use in _RULE_FIELDS.items():
            if field in skill.fields and "Skill(" in skill.span(field).of(text):
                for rule in skill.items(field):
                    for name in ClaudeCodeNaming().in_rules(text, Span(*rule.span)):
                        found.append(NamedSkill(name.span.of(text), name.span, use, rule.text.endswith("*)")))
        return found

    def in_subagent(self, document: Document) -> list[NamedSkill]:
        header = document.frontmatter if "skills" in document.text[: document.body.start] else None
        if header is None:
            return []
        listed = listed_names(header, "skills", "preload")
        return [NamedSkill(one.span.of(document.text), one.span, "preload") for one in listed]

    def full_name(self, entry: Entry) -> str:
        return names.own_name(entry)

    def find(self, name: str, use: Use, entries: Sequence[Entry], env: Environment) -> Entry | None:
        """A preload takes the first that ends in the name. A call needs the only one that declares it."""
        loaded = [entry for entry in entries if entry.status != "rejected"]
        matching = [entry for entry in loaded if name == names.own_name(entry)]
        matching += [entry for entry in loaded if name == entry.name]
        declaring = [entry for entry in loaded if name == entry.traits(ClaudeCodeTraits).bare_name]
        if use in ("preload", "deny") or (use == "call" and len(declaring) == 1):
            matching += declaring
        if use == "preload":
            matching += [entry for entry in loaded if names.own_name(entry).endswith(f":{name}")]
        return min(matching, key=lambda entry: self.why_closed(entry, use, env) is not None, default=None)

    def why_closed(self, entry: Entry, use: Use, env: Environment) -> tuple[str, str] | None:
        if use == "deny":
            return None
        if not entry.is_model_invocable:
            return "has `disable-model-invocation`", "Remove that field from it"
        traits, plugin = entry.traits(ClaudeCodeTraits), entry.candidate.root.plugin
        override = setting(settings_of(env), "skillOverrides", traits.own_name)
        if not plugin and override in ("off", "user-invocable-only"):
            return f"is `{override}` in `skillOverrides`", "Change that setting"
        if use == "preload" and entry.condition:
            return "is hidden until a file matches its `paths`", "Remove that field from it"
        if use == "preload" and plugin and not traits.is_described:
            return "has no `description`", "Give it one"
        return None

    def may_have_other_commands(self, env: Environment) -> bool:
        folders = (f"{env.project}/{name}" for name in ("workflows", ".claude/workflows"))
        return any(name.endswith(".js") for folder in folders for name in env.disk.listing(folder).files)

    def expects_other_plugins(self, env: Environment, plugin: Plugin | None) -> bool:
        if plugin:
            return bool(env.config(plugin.manifest).get("dependencies"))
        # With the user's folder, the enabled plugins have been read.
        return user_folder(env) is None and any(settings_of(env).get("enabledPlugins", {}).values())
