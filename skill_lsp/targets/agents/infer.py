"""The Inference Gateway CLI, from its guide and its source. The model reads a skill's file itself."""

import re

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import GO_YAML
from skill_lsp.files.paths import name_of, parent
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
_COMMAND = r"(?<!\S)/(?:[a-z0-9-]+:(?=[a-z0-9-]+(?!\S)))?([a-z0-9-]+)"
_PHRASE = r"\buse\s+(?:the\s+)?([a-z0-9-]+)\s+skill\b"
# The spellings that Go takes for a boolean, in lower case.
_TRUE, _FALSE = ("1", "t", "true"), ("0", "f", "false")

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

    def _setting(self, env: Environment, *keys: str) -> object:
        """The variable overrides the project's file, which overrides the user's."""
        if value := env.variables.get(f"INFER_AGENT_SKILLS_{'_'.join(keys).upper()}"):
            return int(value) if re.fullmatch("[0-9]{1,9}", value) else value
        in_project = (
            "config.yaml" if env.disk.listing(env.project).has("config.yaml") else ".infer/config.yaml"
        )
        paths = f"{env.project}/{in_project}", self.user_path(env, ".infer/config.yaml")
        values = [setting(env.config(path), "agent", "skills", *keys) for path in paths]
        return next((value for value in values if value is not None), None)

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        names = re.split(r"[,\s]+", " ".join(strings(self._setting(env, "disabled_skills"))))
        disable(entries, names, "`disabled_skills` in infer's config")
        first_wins(entries, env)
        is_off = str(self._setting(env, "enabled")).lower() in _FALSE
        for entry in active(entries):
            if is_off:
                entry.deactivate("disabled", "All skills are off: infer's `agent.skills.enabled` is false")
                continue
            entry.command = f"/{entry.name}"
            if entry.name in self.commands.builtins:
                replace_builtin(entry, entry.command)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        configured = self._setting(env, "max_chars")
        budget = configured if isinstance(configured, int) else _LISTING_BYTES
        lines = (ListingLine(e, _listing_text(e.name, e.description, e.candidate)) for e in active(entries))
        listing = fill(lines, budget=budget if budget > 0 else None, unit="bytes", reserved=_PREAMBLE_BYTES)
        if left_out := sum(line.text is None for line in listing.lines):
            count = (
                f"... ({left_out} more skills not expanded - run `infer skills search <term>` to find one)"
            )
            listing = listing._replace(closing=count if left_out == len(listing.lines) else f"\n{count}")
        if str(self._setting(env, "discovery", "enabled")).lower() in _TRUE:
            listing = listing._replace(note="infer adds the skills of its online catalog after these.")
        return listing._replace(preamble="AVAILABLE SKILLS:\n")

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        return [Segment(_listing_text(skill.name, skill.description, skill.candidate), "added")]

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        loaded = {entry.name: entry for entry in active(entries)}
        message = turn.message.lower()
        calls: dict[str, Via] = dict.fromkeys(re.findall(_COMMAND, message), "command")
        for name in re.findall(_PHRASE, message):
            calls.setdefault(name, "mention")
        for name, via in calls.items():
            if name in loaded:
                turn.activate(loaded[name], via)
                turn.notes.append(
                    f"infer names the file of {code(name)}, and leaves the model to read the body."
                )
        if not turn.skills:
            self.find_called(turn, entries)


def _listing_text(name: str, description: str, candidate: Candidate) -> str:
    root = candidate.root
    is_shared = root.scope == "project" and name_of(parent(root.path)) == ".agents"
    label = f"{root.plugin.name}:{name}" if root.plugin else name
    return f"- {label} ({'agents' if is_shared else root.scope}): {description}\n  Path: {candidate.path}"
