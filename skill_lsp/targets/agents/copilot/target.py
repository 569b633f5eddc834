"""GitHub's Copilot CLI, as observed. It repairs nothing, and one field of the wrong type drops a skill."""

import re
from collections.abc import Hashable
from functools import cached_property
from itertools import groupby, islice
from operator import attrgetter
from typing import TYPE_CHECKING

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token, scan
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.serde_yaml import SERDE_VALUE
from skill_lsp.files.paths import is_within, joined
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.copilot.plugins import (
    COMMANDS,
    OWN_MANIFESTS,
    OWN_MARKETPLACES,
    SKILLS,
    installed_plugins,
)
from skill_lsp.targets.agents.copilot.sources import SHARED_ROOT, reaches_home, source
from skill_lsp.targets.calling.syntax import ARGUMENTS_FROM_0, CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.catalog.precedence import (
    clashes,
    disable,
    first_wins,
    folded,
    lose_to_builtin,
    replace_builtin,
    report_clash,
    shadow,
)
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.not_found import never_found
from skill_lsp.targets.discovery.parents import parents_below_home
from skill_lsp.targets.discovery.roots import Candidate, Root
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.targets.loading.checks import require_valid_default_name
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.target import register
from skill_lsp.text.faults import FaultKind, Problem
from skill_lsp.text.rust import BLANK
from skill_lsp.text.units import cut
from skill_lsp.text.wording import code

if TYPE_CHECKING:
    from skill_lsp.targets.plugins.format import PluginFormat

_DESCRIPTION_LINES, _DESCRIPTION_LIMIT = 3, 1024
# The length of each one's description in the listing.
_BUNDLED = {"customize-cloud-agent": 329, "github-pr-media": 216}
_STEM = "[A-Za-z0-9][A-Za-z0-9._: -]{0,63}"

_BUILTINS = frozenset(
    "add-dir after agent agents allow-all app ask autopilot blame branch btw bug caffeinate cd "
    "changelog chronicle clear collect-debug-logs compact config context continue copy cwd "
    "diagnose diff env every exit experimental export feedback find fleet footer fork goal help "
    "ide init instructions keep-alive limits list-dirs login logout loop lsp mcp memory model "
    "move new permissions plan plugin pr quit refine release-notes remote rename research reset "
    "reset-allowed-tools restart resume review rewind sandbox search security-review session "
    "sessions settings share skill skills statusline subagents subconscious tasks terminal-setup "
    "theme undo update upgrade usage user version vim voice worktree yolo".split()
)


@register
class Copilot(Agent):
    id = "copilot"
    title = "Copilot"
    release = "1.0.102"
    basis = "observed"
    judges_libraries = True

    locations = Locations(
        project_roots={
            **dict.fromkeys((".github/skills", ".agents/skills", ".claude/skills"), SKILLS),
            ".claude/commands": COMMANDS,
        },
        user_roots=dict.fromkeys((".copilot/skills", ".agents/skills"), SKILLS),
        walk=SKILLS,
        own_folders=(".github/skills", ".copilot"),
        relocations={".copilot": "COPILOT_HOME"},
        manifests=OWN_MANIFESTS,
        marketplaces=OWN_MARKETPLACES,
    )
    parsing = Parsing(
        max_file_bytes=1024 * 1024,
        needs_utf8=False,
        fences=Fences(rf"\ufeff?---{BLANK}*+\n", rf"\r?\n---{BLANK}*+(?:\n|\Z)"),
        dialect=SERDE_VALUE,
        needs_map=False,
        typing=scalars.SERDE,
    )
    commands = CommandSyntax(sigil="/", builtins=_BUILTINS)
    prompt = PromptSyntax(
        placeholders=ARGUMENTS_FROM_0,
        escape="\\",
        blanks_missing_arguments=True,
    )
    naming = Naming(
        instructions=("AGENTS.md", ".github/copilot-instructions.md"),
        project_settings=dict.fromkeys(
            (".github/copilot/settings.json", ".github/copilot/settings.local.json"), "disabledSkills"
        ),
        user_settings={".copilot/settings.json": "disabledSkills"},
    )

    def _users_settings(self, env: Environment) -> object:
        return env.config(self.user_path(env, ".copilot/settings.json"))

    def _disabled(self, env: Environment) -> set[str]:
        """A repository's settings count if the user trusts it, which is assumed without a home folder."""
        configs = [self._users_settings(env)]
        trusted = strings(env.config(self.user_path(env, ".copilot/config.json")), "trustedFolders")
        folders = filter(None, map(env.path_from, trusted))
        if env.home is None or any(is_within(env.project, folder) for folder in folders):
            for name in ("settings.json", "settings.local.json"):
                configs.append(env.config(f"{env.ancestors()[-1]}/.github/copilot/{name}"))
        return {name for config in configs for name in _list_in(config, "disabledSkills", "disabled_skills")}

    def roots_in_project(self, env: Environment) -> list[Root]:
        """By kind, and then nearest first. In the home folder, Claude Code's roots do not count."""
        folders, roots = parents_below_home(env), []
        for relative, walk in self.locations.project_roots.items():
            roots += [Root(f"{folder}/{relative}", "project", walk) for folder in folders]
            if env.derived(reaches_home) and not is_within(relative, ".claude"):
                roots.append(
                    Root(f"{env.home}/{relative}", "user" if relative == SHARED_ROOT else "project", walk)
                )
        return roots

    def roots(self, env: Environment) -> list[Root]:
        named = [path.strip() for path in env.variables.get("COPILOT_SKILLS_DIRS", "").split(",")]
        named += _list_in(self._users_settings(env), "skillDirectories", "skill_directories")
        roots = super().roots(env) + [
            Root(joined(env.project, path, may_be_remote=True), "configured", SKILLS)
            for path in named
            if path and "\0" not in path
        ]
        return sorted(roots, key=lambda root: root.walk.kind == "command")

    def roots_of_user(self, env: Environment) -> list[Root]:
        home = self.user_path(env, ".copilot")
        if home is None:
            return []
        own, shared = super().roots_of_user(env)
        plugins = [
            root
            for folder in installed_plugins(home, env)
            for root in self.plugin_format.load(folder, env).roots
        ]
        return [own, *plugins] if env.variables.get("COPILOT_HOME") else [own, shared, *plugins]

    @cached_property
    def plugin_format(self) -> "PluginFormat":
        from skill_lsp.targets.agents.copilot.plugin_format import CopilotPlugins

        return CopilotPlugins()

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        if _is_command(candidate) and not re.fullmatch(_STEM, _stem(candidate)):
            return never_found(
                f"{code(candidate.parts[-1])} does not make a valid command", "Rename the file."
            )
        return super().why_not_found(candidate, env)

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        # By the path as one string, so `demo-copy/` comes before `demo/`.
        return sorted(candidates, key=lambda candidate: candidate.path)

    def parsing_for(self, candidate: Candidate, document: Document) -> Parsing:
        if not _is_command(candidate):
            return self.parsing
        parsing = self.parsing._replace(skipped_fields=("user-invocable",))
        # Copilot does not look past a BOM here, so after one, frontmatter that it cannot read is just text.
        if document.text.lstrip().startswith("---"):
            return parsing
        return parsing._replace(needs_header=False, invalid_yaml="taken-for-body")

    def identify(self, skill: ParsedSkill) -> None:
        if _is_command(skill.candidate):
            skill.name = _stem(skill.candidate)
        else:
            require_valid_default_name(skill)
        skill.name = "-".join(re.split(" +", skill.fields.get("name") or skill.name))
        skill.description = (
            skill.fields["description"] if "description" in skill.fields else _description_from_body(skill)
        )

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        return super().clash_keys(entry, env) | {folded(f"{entry.plugin_name}:{entry.summary.name}")}

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        self._ignore_locations(entries, env)
        _resolve_clashes(entries, env)
        disable(entries, self._disabled(env), "`disabledSkills`")
        holders: dict[str, Entry] = {}
        for entry in _in_order(entries, env):
            if not entry.is_user_invocable:
                continue
            plugin, name = entry.plugin_name, entry.name
            if plugin and name != plugin and not name.startswith(f"{plugin}:"):
                name = f"{plugin}:{name}"
            if name.lower() in self.commands.builtins:
                lose_to_builtin(entry, f"/{name.lower()}")
            elif (holder := holders.setdefault(name.lower(), entry)) is entry:
                entry.command = f"/{name}"
            else:
                entry.reason = f"`/{name}` calls `{holder.name}`, since commands ignore case"
                report_clash(entry, holder, env, f"run that one for `/{name}`")

    def _ignore_locations(self, entries: list[Entry], env: Environment) -> None:
        paths = strings(self._users_settings(env), "ignoredSkillsLocations")
        for folder in filter(None, (env.path_from(path) for path in paths if not path.startswith("."))):
            for entry in active(entries):
                if is_within(entry.path, folder) and not _is_command(entry.candidate):
                    entry.deactivate("disabled", "Switched off by `ignoredSkillsLocations`")

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        from skill_lsp.targets.agents.copilot.listing import model_listing

        offered = [entry for entry in _in_order(entries, env) if entry.is_model_invocable]
        skills = [entry for entry in offered if not _is_command(entry.candidate)]
        commands = [entry for entry in offered if _is_command(entry.candidate)]
        taken = self._disabled(env) | {entry.name for entry in active(entries)}
        bundled = {name: size for name, size in _BUNDLED.items() if name not in taken}
        return model_listing(skills, bundled, commands, env)

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        text = skill.document.text
        placeholders = (
            r"\$(?:(?<=\\\$)(?P<escape>)|ARGUMENTS\[(?P<index_long>[0-9]+)\]"
            r"|(?P<all>ARGUMENTS)(?![A-Za-z0-9_])|(?P<index>[0-9]+))"
        )
        return list(scan(text, skill.body, placeholders)) if "$" in text else []

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        from skill_lsp.targets.agents.copilot.prompt import prompt_segments

        return prompt_segments(skill, arguments)

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        turn.message = turn.message.strip()
        commands = {entry.command: entry for entry in active(entries)}
        prose = re.sub("`[^`]*`", "`", turn.message)
        mentions = [m for m in re.finditer(r"(?<!\S)/[\w:-]+(?:\.[\w:-]+)*", prose) if m[0] in commands]
        if not any(mention.start() for mention in mentions):
            super().respond(turn, entries)
            return
        for command in dict.fromkeys(mention[0] for mention in mentions):
            turn.activate(commands[command], "command" if prose.startswith(command) else "mention", "")
        turn.notes.append(
            "With a command inside the message, no skill gets arguments: the message follows whole."
        )

    def canonical(self, command: str) -> str:
        return command.lower()


def _list_in(settings: object, key: str, old_key: str) -> list[str]:
    return strings(settings, key) or strings(settings, old_key)


def _is_command(candidate: Candidate) -> bool:
    return candidate.root.walk.kind == "command"


def _stem(candidate: Candidate) -> str:
    return candidate.parts[-1].rpartition(".")[0]


def _description_from_body(skill: ParsedSkill) -> str:
    """The first lines of the body, without its headings, stand in for a description."""
    lines = (match[0].strip() for match in re.finditer(".+", skill.body_text))
    prose = islice((line for line in lines if line and line[0] != "#"), _DESCRIPTION_LINES)
    return cut(" ".join(prose), _DESCRIPTION_LIMIT, "utf-16")


def _resolve_clashes(entries: list[Entry], env: Environment) -> None:
    """The first of a name wins, except that plugins live side by side, each under its own prefix."""
    for winner, *others in clashes(entries):
        if not winner.plugin_name:
            shadow(winner, others, env)
            continue
        rivals = [e for e in others if e.plugin_name not in ("", winner.plugin_name)]
        shadow(winner, [entry for entry in others if entry not in rivals], env)
        if not rivals:
            continue
        for entry in [winner, *rivals]:
            entry.name = f"{entry.plugin_name}:{entry.name}"
        first_wins(rivals, env)
    for entry in active(entries):
        if entry.name in _BUNDLED and _is_command(entry.candidate):
            cause = f"A bundled skill is also called `{entry.name}`"
            entry.deactivate("shadowed", cause)
            entry.report(
                FaultKind.BUILTIN_COLLISION, "alters", cause, "load that and not this file", "Rename it."
            )
        elif entry.name in _BUNDLED:
            replace_builtin(entry, f"/{entry.name}")


def _in_order(entries: list[Entry], env: Environment) -> list[Entry]:
    """By rank, except that each run of skills from one source is sorted by name."""
    loaded = (entry for entry in entries if entry.status in ("active", "disabled"))
    runs = groupby(loaded, key=lambda entry: source(entry.candidate.root, env))
    return active([entry for _, run in runs for entry in sorted(run, key=attrgetter("name"))])
