"""Claude Code, as its pinned release is seen to behave. Almost nothing in frontmatter stops a skill."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, parent
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.claude_code import loading, names
from skill_lsp.targets.agents.claude_code.hooks import ClaudeCodeHooks
from skill_lsp.targets.agents.claude_code.names import ClaudeCodeTraits
from skill_lsp.targets.agents.claude_code.naming import ClaudeCodeNaming
from skill_lsp.targets.agents.claude_code.quirks import QUIRKS
from skill_lsp.targets.agents.claude_code.roots import (
    LOCATIONS,
    MANIFEST,
    is_linked_command,
    project_paths,
    user_folder,
)
from skill_lsp.targets.agents.claude_code.settings import MANAGED_FOLDER, settings_of
from skill_lsp.targets.agents.claude_code.tokens import argument_names, find_tokens
from skill_lsp.targets.agents.claude_code.tools import ClaudeCodeTools
from skill_lsp.targets.calling.attachments import Attachments
from skill_lsp.targets.calling.delegation import Delegation
from skill_lsp.targets.calling.inline_shell import InlineShell
from skill_lsp.targets.calling.syntax import CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import ActiveSkill, Segment, Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing, Withheld
from skill_lsp.targets.catalog.precedence import disable, folded
from skill_lsp.targets.discovery.not_found import never_found
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, Candidate, Plugin, Root
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.target import register
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.javascript import locale_order
from skill_lsp.text.wording import code

if TYPE_CHECKING:
    from skill_lsp.targets.plugins.format import PluginFormat

_OWN_WAYS = {
    "globs": "use `paths`",
    "policy": "use `disable-model-invocation`",
    "allow_implicit_invocation": "use `disable-model-invocation`",
    "triggers": "use `when_to_use`",
}


@register
class ClaudeCode(Agent):
    id = "claude-code"
    title = "Claude Code"
    release = "2.1.358"
    basis = "observed"
    judges_libraries = True
    own_ways = _OWN_WAYS

    locations = LOCATIONS
    parsing = loading.SKILL_PARSING
    trigger_fields = ("when_to_use",)
    quirks = QUIRKS
    own_models = "claude|opus|sonnet|haiku|fable|^best$"
    commands = CommandSyntax(sigil="/", builtins=names.BUILT_IN)
    tools = ClaudeCodeTools()
    hooks = ClaudeCodeHooks()
    prompt = PromptSyntax(
        placeholders={
            "$ARGUMENTS": "Everything typed after the command.",
            "$ARGUMENTS[0]": "One argument, counted from 0.",
            "$0": "One of the first ten arguments, counted from 0.",
        },
        escape="\\",
        variables={
            "CLAUDE_SKILL_DIR": "The skill's folder.",
            "CLAUDE_PROJECT_DIR": "The folder in which Claude Code was started.",
            "CLAUDE_SESSION_ID": "The session's identifier.",
            "CLAUDE_EFFORT": "How hard the model is set to think.",
            "CLAUDE_PLUGIN_ROOT": "It is set only in a plugin, to the plugin's folder.",
            "CLAUDE_PLUGIN_DATA": "It is set only in a plugin, to a data folder that outlasts updates.",
        },
        folder_variables=("CLAUDE_SKILL_DIR",),
        unexported_variables=tuple(
            f"CLAUDE_{name}"
            for name in ("SKILL_DIR", "PROJECT_DIR", "SESSION_ID", "PLUGIN_ROOT", "PLUGIN_DATA")
        ),
        default_shell="bash",
        empty_shell_output="(Bash completed with no output)",
    )
    naming = ClaudeCodeNaming()

    def roots(self, env: Environment) -> list[Root]:
        """The user's outrank the project's, and any skill outranks any command file."""
        managed = [
            Root(f"{MANAGED_FOLDER}/{relative}", "system", walk)
            for relative, walk in self.locations.user_roots.items()
            if env.home is not None and not env.variables.get("CLAUDE_CODE_DISABLE_POLICY_SKILLS")
        ]
        roots = [*managed, *self.roots_of_user(env), *self.roots_in_project(env)]
        skills = [root for root in roots if root.walk.kind == "skill"]
        commands = [root for root in roots if root.walk.kind == "command"]
        return [*skills, *commands, *_roots_of_plugins(env, skills)]

    def roots_in_project(self, env: Environment) -> list[Root]:
        return [
            Root(path, "project", walk)
            for relative, walk in self.locations.project_roots.items()
            for path in project_paths(env, relative)
        ]

    @cached_property
    def plugin_format(self) -> "PluginFormat":
        from skill_lsp.targets.agents.claude_code.plugins import ClaudeCodePlugins

        return ClaudeCodePlugins()

    def why_link_is_dropped(self, link: str, plugin: Plugin, disk: Disk) -> str | None:
        if plugin.marketplace is None or is_within(disk.real(link), disk.real(plugin.marketplace)):
            return None
        return "is a link that leads out of the marketplace"

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        plugin = candidate.root.plugin
        if plugin and (why := self.why_link_is_dropped(candidate.path, plugin, env.disk)):
            return never_found(f"The skill {why}", "Copy it into the plugin instead.")
        if plugin and is_linked_command(candidate, env.disk):
            return never_found("The command is a link to another file of the plugin", "Copy it here instead.")
        if candidate.root.walk.kind == "command" and candidate.is_flat and not candidate.root.only:
            beside = env.disk.listing(candidate.folder).files
            if skill_file := next((name for name in beside if name.lower() == LOWER_SKILL_FILE), None):
                cause = f"{code(skill_file)} beside it makes the whole folder one command"
                return never_found(cause, "Move it out of the folder.")
        return super().why_not_found(candidate, env)

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=lambda found: (locale_order(names.path_name(found)), not found.is_flat))

    def parsing_for(self, candidate: Candidate, document: Document) -> Parsing:
        return loading.parsing_for(candidate)

    def cost_of(self, fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
        return loading.cost_of(fault, usual, skill)

    def identify(self, skill: ParsedSkill) -> None:
        loading.identify(skill)

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        return super().clash_keys(entry, env) | {folded(names.own_name(entry))}

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        for entry in active(entries):
            if entry.traits(ClaudeCodeTraits).waits_for_paths:
                entry.condition = "It appears only once the model touches a file that matches its `paths`"
        names.give_names(entries, env)
        # A skill that is switched off still holds its names.
        overrides = settings_of(env).get("skillOverrides", {})
        switched_off = {name for name, state in overrides.items() if state == "off"}
        outside_plugins = [entry for entry in entries if not entry.candidate.root.plugin]
        disable(outside_plugins, switched_off, "`skillOverrides` in the settings", names.own_name)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        from skill_lsp.targets.agents.claude_code.listing import model_listing

        return model_listing(entries, env, self.asked_model(env))

    def why_withheld(self, entry: Entry, env: Environment) -> Withheld | None:
        from skill_lsp.targets.agents.claude_code.listing import why_withheld

        return super().why_withheld(entry, env) or why_withheld(entry, settings_of(env))

    def paths_matcher(self, patterns: Sequence[str]) -> Callable[[str], bool]:
        from skill_lsp.targets.agents.claude_code.paths import paths_matcher

        return paths_matcher(patterns)

    def body_folders(self, skill: ParsedSkill) -> dict[str, str]:
        folders = {} if skill.candidate.is_flat else super().body_folders(skill)
        return folders | {"CLAUDE_PLUGIN_ROOT": skill.plugin.folder} if skill.plugin else folders

    def argument_names(self, skill: ParsedSkill) -> list[str]:
        return argument_names(skill)

    def variables_in(self, skill: ParsedSkill) -> list[str]:
        names = [*self.body_folders(skill), "CLAUDE_PROJECT_DIR", "CLAUDE_SESSION_ID", "CLAUDE_EFFORT"]
        return [*names, "CLAUDE_PLUGIN_DATA"] if skill.plugin else names

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        return find_tokens(skill, self.variables_in(skill))

    def inline_shell(self) -> InlineShell:
        from skill_lsp.targets.agents.claude_code.shell.behaviour import ClaudeCodeShell

        return ClaudeCodeShell()

    @cached_property
    def delegation(self) -> Delegation:
        from skill_lsp.targets.agents.claude_code.delegation import ClaudeCodeDelegation

        return ClaudeCodeDelegation()

    def attachments(self) -> Attachments:
        from skill_lsp.targets.agents.claude_code.attachments import ClaudeCodeAttachments

        return ClaudeCodeAttachments()

    def bring_in(self, turn: Turn, entries: list[Entry]) -> None:
        from skill_lsp.targets.agents.claude_code.brought_in import bring_in

        bring_in(self, self.delegation, turn, entries)

    def words_brought_in(self, skill: ParsedSkill, arguments: str) -> list[str]:
        from skill_lsp.targets.agents.claude_code.brought_in import words_brought_in

        return words_brought_in(self, self.delegation, skill, arguments)

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        from skill_lsp.targets.agents.claude_code.turn import effort_level, prompt

        effort = effort_level(skill, settings_of(skill.env))
        values = {
            "CLAUDE_PROJECT_DIR": skill.env.project,
            "CLAUDE_EFFORT": effort,
            **self.body_folders(skill),
        }
        return prompt(skill, arguments or "", values)

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        if called := _shadowed_but_called(turn.message, entries) or self.find_called(turn, entries):
            entry, turn.user_message = called
            turn.activate(entry, "command", turn.user_message)

    def on_activation(self, turn: Turn, entry: Entry, active: ActiveSkill) -> None:
        from skill_lsp.targets.agents.claude_code.turn import apply_to_turn

        apply_to_turn(turn, active, settings_of(turn.env))


def _roots_of_plugins(env: Environment, skill_roots: list[Root]) -> list[Root]:
    """Of those that the settings switch on, and then of those that are in a skills root."""
    folders = [
        f"{root.path}/{name}"
        for root in skill_roots
        for name in env.disk.listing(root.path).folders
        if env.disk.listing(f"{root.path}/{name}").has(parent(MANIFEST))
    ]
    enabled = settings_of(env).get("enabledPlugins", {})
    keys = [key for key, is_on in enabled.items() if is_on] if user_folder(env) else []
    if not folders and not keys:
        return []
    from skill_lsp.targets.agents.claude_code.installed import installed_roots, roots_in_skills_folder

    roots = [root for folder in folders for root in roots_in_skills_folder(folder, env)]
    return [*installed_roots(keys, env), *roots] if keys else roots


def _shadowed_but_called(message: str, entries: list[Entry]) -> tuple[Entry, str] | None:
    """A skill whose folder's name is taken can still be called by a `name` of its own."""
    typed = slash_command(message)
    for entry in entries:
        is_callable = entry.status == "shadowed" and entry.is_user_invocable
        if typed and is_callable and typed[0][1:] == entry.name != names.own_name(entry):
            return entry, typed[1]
    return None
