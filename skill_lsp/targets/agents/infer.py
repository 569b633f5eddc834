"""The Inference Gateway CLI, from its guide and its source. The model reads a skill's file itself."""

import os
import re

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import GO_YAML
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.syntax import CommandSyntax
from skill_lsp.targets.calling.turn import Segment, Turn, Via
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, fill
from skill_lsp.targets.catalog.precedence import disable, first_wins, replace_builtin
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import Candidate, Plugin, Root, Walk
from skill_lsp.targets.environment import Environment, setting, strings, tables
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.target import register
from skill_lsp.text.wording import code

_LISTING_BYTES, _PREAMBLE_BYTES = 4000, 326
_CALL = r"(?<!\S)/(?:[a-z0-9-]+:)?([a-z0-9-]+)|\buse\s+(?:the\s+)?([a-z0-9-]+)\s+skill\b"

_WALK = Walk(hidden=True, folder_links=False)
_BUILTINS = frozenset(
    "a2a clear compact context conversations copy cost diff effort exit explorer help init "
    "init-github-action model new release-notes stats tasks theme tools traces voice agents env export "
    "git mcp scm shells skills".split()
)


@register
class Infer(Agent):
    id = "infer"
    title = "infer"
    release = "0.179.0"
    basis = "source"

    locations = Locations(
        project_roots=dict.fromkeys((".infer/skills", ".agents/skills"), _WALK),
        user_roots={".infer/skills": _WALK},
        walk=_WALK,
        own_folders=(".infer",),
    )
    parsing = Parsing(
        needs_utf8=False,
        fences=Fences(r"[\ufeff \t\r\n]*+---(?:\r?\n)?", "---"),
        dialect=GO_YAML,
        coercions=(scalars.as_written, scalars.yaml_1_1_words),
    )
    name_folder_mismatch = "rejects"
    commands = CommandSyntax(sigil="/", builtins=_BUILTINS)
    naming = Naming(
        project_settings=dict.fromkeys(("config.yaml", ".infer/config.yaml"), "agent.skills.disabled_skills"),
        user_settings={".infer/config.yaml": "agent.skills.disabled_skills"},
    )

    def roots(self, env: Environment) -> list[Root]:
        plugins = env.config(self.user_path(env, ".infer/plugins.yaml"))
        folder = env.path_from("".join(strings(plugins, "dir")) or "~/.infer/plugins")
        if not folder or plugins.get("enabled") is False:
            return super().roots(env)
        enabled = [plugin for plugin in tables(plugins, "plugins") if plugin.get("enabled") is True]
        return super().roots(env) + [
            Root(f"{folder}/{name}/skills", "plugin", _WALK, Plugin(name, f"{folder}/{name}", None))
            for plugin in enabled
            for name in strings(plugin, "name")
        ]

    def _setting(self, env: Environment, name: str) -> object:
        """The variable overrides the project's file, which overrides the user's."""
        if (value := env.variables.get(f"INFER_AGENT_SKILLS_{name.upper()}")) is not None:
            return int(value) if re.fullmatch("[0-9]{1,9}", value) else re.split(r"[,\s]+", value)
        in_project = f"{env.project}/config.yaml"
        if not os.path.exists(in_project):
            in_project = f"{env.project}/.infer/config.yaml"
        paths = in_project, self.user_path(env, ".infer/config.yaml")
        values = [setting(env.config(path), "agent", "skills", name) for path in paths]
        return next((value for value in values if value is not None), None)

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        disable(
            entries, strings(self._setting(env, "disabled_skills")), "`disabled_skills` in infer's config"
        )
        first_wins(entries, env)
        for entry in active(entries):
            entry.command = f"/{entry.name}"
            if entry.name in self.commands.builtins:
                replace_builtin(entry, entry.command)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        configured = self._setting(env, "max_chars")
        budget = configured if isinstance(configured, int) else _LISTING_BYTES
        lines = (ListingLine(e, _listing_text(e.name, e.description, e.candidate)) for e in active(entries))
        listing = fill(lines, budget=budget if budget > 0 else None, unit="bytes", reserved=_PREAMBLE_BYTES)
        return listing._replace(preamble="AVAILABLE SKILLS:\n")

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        return [Segment(_listing_text(skill.name, skill.description, skill.candidate), "added")]

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        loaded = {entry.name: entry for entry in active(entries)}
        calls: dict[str, Via] = {}
        for command, mention in re.findall(_CALL, turn.message.lower()):
            calls.setdefault(command or mention, "command" if command else "mention")
        for name, via in calls.items():
            if name in loaded:
                turn.activate(loaded[name], via)
                turn.notes.append(
                    f"infer names the file of {code(name)}, and leaves the model to read the body."
                )
        if not turn.skills:
            self.find_called(turn, entries)


def _listing_text(name: str, description: str, candidate: Candidate) -> str:
    return f"- {name} ({candidate.root.scope}): {description}\n  Path: {candidate.path}"
