"""neenee, from its guide and its source. Skills are mentioned with `@`, and have no commands."""

import os
import re

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import Dialect, no_duplicates_of
from skill_lsp.files.paths import joined, name_of
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.syntax import CommandSyntax
from skill_lsp.targets.calling.turn import Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, fill
from skill_lsp.targets.catalog.precedence import clashes, disable, keep_any_one, shadow
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import Root, Walk
from skill_lsp.targets.environment import Environment, setting, strings
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.schema import read_schema
from skill_lsp.targets.target import register
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code

_MENTION = r"@(?:skills?:)?([\w.-]+)|skill://([\w./-]+)"
_XDG = {
    "data": ("XDG_DATA_HOME", ".local/share"),
    "config": ("XDG_CONFIG_HOME", ".config"),
    "cache": ("XDG_CACHE_HOME", ".cache"),
}

_REMOTE = "/skills/remote"
_SCOPE_LABELS = {"user": "user", "configured": "extra", "extra": "extra"}

_WALK = Walk(min_depth=0, max_depth=7)


@register
class Neenee(Agent):
    id = "neenee"
    title = "neenee"
    release = "0.30.4"
    basis = "source"

    locations = Locations(
        project_roots=dict.fromkeys((".neenee/skills", ".claude/skills", ".agents/skills"), _WALK),
        user_roots=dict.fromkeys((".local/share/neenee/skills", ".claude/skills", ".agents/skills"), _WALK),
        walk=_WALK,
        own_folders=(".neenee", ".local/share/neenee"),
    )
    parsing = Parsing(
        fences=Fences(r"\s*+---\s*", "---", trims=True),
        needs_header=False,
        dialect=Dialect(checks=(no_duplicates_of(*read_schema("neenee.json")["properties"]),)),
        typing=scalars.SERDE,
        coercions=(scalars.as_written,),
    )
    commands = CommandSyntax(sigil="@")
    naming = Naming(user_settings={".config/neenee/config.toml": "skills.disabled"})

    def roots(self, env: Environment) -> list[Root]:
        data, cache, skills = _own_folder(env, "data"), _own_folder(env, "cache"), _settings(env)
        if data is None:
            return self.roots_in_project(env)
        configured = [env.path_from(path) for path in reversed(strings(skills, "paths"))]
        return [
            *self.roots_in_project(env),
            *(Root(path, "configured", _WALK) for path in configured if path),
            Root(f"{data}/skills", "user", _WALK),
            *self.roots_of_user(env)[1:],
            *([Root(f"{cache}{_REMOTE}", "user", _WALK)] if strings(skills, "urls") else []),
        ]

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        skill.search_terms = tuple(strings(skill.fields, "tags"))
        skill.description = skill.description or skill.fields.get("short-description", "")

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        for winner, *others in clashes(entries):
            # The walk of one root is unsorted.
            if rivals := [other for other in others if other.candidate.root == winner.candidate.root]:
                keep_any_one([winner, *rivals], env)
            shadow(winner, active(others), env)
        disable(entries, strings(_settings(env), "disabled"), "`skills.disabled` in neenee's config")
        for entry in active(entries):
            if not re.fullmatch(r"[\w.-]+", entry.name):
                cause = f"The name {code(entry.name)} has characters that end a mention"
                remedy = "Use letters, digits and hyphens."
                entry.report(
                    FaultKind.INVALID_NAME, "alters", cause, "not load this skill on `@name`", remedy
                )
            elif _is_implicit(entry):
                entry.command = f"@{entry.name}"

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        note = "neenee's prompt has no listing. The model gets this one when it calls `list_skills`."
        listing = fill(map(_listing_line, _registry(entries)))
        return listing._replace(preamble="Available skills:\n", note=note, is_on_request=True)

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        known = {key: entry for entry in reversed(entries) for key in (entry.name, entry.path)}
        registry = _registry(entries)
        known |= {entry.name: entry for entry in registry}
        typed = slash_command(turn.message)
        if typed and typed[0] == "/skill":
            _print_skill(turn, typed[1], known.get(typed[1]))
            return
        mentioned = {known.get(name or uri) for name, uri in re.findall(_MENTION, turn.message)}
        for entry in filter(mentioned.__contains__, dict.fromkeys(registry + entries)):
            if entry.status != "active":
                turn.notes.append(f"{code(entry.name)} is mentioned but not loaded. {entry.reason}.")
            elif _is_implicit(entry):
                turn.activate(entry, "mention")
            else:
                turn.notes.append(
                    f"{code(entry.name)} sets `allow_implicit_invocation: false`, so no mention loads it."
                )
        if typed and not turn.skills and typed[0][1:] in known:
            turn.fail(f"neenee has no command for a skill. Mention it as {code('@' + typed[0][1:])}.")


def _registry(entries: list[Entry]) -> list[Entry]:
    """The winners, disabled or not. The lowest root is read first, and a winner takes its loser's place."""
    by_root: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.status != "rejected":
            by_root.setdefault(entry.candidate.root.path, []).append(entry)
    claims = [entry for in_root in reversed(by_root.values()) for entry in in_root]
    winners = {entry.name: entry for entry in claims if entry.status != "shadowed"}
    # In a catalog of part of a library, the winner may be elsewhere.
    return [winners[name] for name in dict.fromkeys(entry.name for entry in claims) if name in winners]


def _listing_line(entry: Entry) -> ListingLine:
    root = entry.candidate.root
    is_remote = root.scope == "user" and root.path.endswith(_REMOTE)
    scope = "remote" if is_remote else _SCOPE_LABELS.get(root.scope, "repo")
    state = " (disabled)" if entry.status == "disabled" else ""
    description = entry.description if entry.description.strip() else "No description"
    return ListingLine(entry, f"- [{scope}] {entry.name}{state}\n  {description}")


def _print_skill(turn: Turn, name: str, entry: Entry | None) -> None:
    if entry is None or entry.status not in ("active", "disabled"):
        turn.fail(f"No skill called {code(name)} is loaded.")
        return
    turn.activate(entry, "command")
    turn.user_message = ""
    turn.notes.append("`/skill` prints the body as the command's result.")


def _is_implicit(entry: Entry) -> bool:
    return setting(entry.fields, "policy", "allow_implicit_invocation") is not False


def _settings(env: Environment) -> object:
    folder = _own_folder(env, "config")
    return setting(env.config(folder and f"{folder}/config.toml"), "skills")


def _own_folder(env: Environment, kind: str) -> str | None:
    """neenee's data, config or cache folder."""
    if env.home is None:
        return None

    def own(base: str) -> str:
        base = joined(env.project, base, may_be_remote=True)
        return base if name_of(base) == "neenee" else f"{base}/neenee"

    def absolute_in(variable: str) -> str | None:
        value = env.variables.get(variable, "")
        return value if os.path.isabs(value) else None

    if chosen := env.variables.get(f"NEENEE_{kind.upper()}_DIR"):
        return own(chosen)
    if home := absolute_in("NEENEE_HOME"):
        return f"{own(home)}/{kind}"
    variable, default = _XDG[kind]
    return own(absolute_in(variable) or f"{env.home}/{default}")
