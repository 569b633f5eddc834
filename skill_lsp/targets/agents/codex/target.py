"""OpenAI's Codex CLI, as observed. It reads three fields, lets no skill hide another, and expands nothing."""

import re
from collections import deque
from collections.abc import Collection, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.yaml import scalars
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import name_of, parent
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.codex.bundled import CodexBundled, bundled_skills
from skill_lsp.targets.agents.codex.companion import CodexPolicy, read_companion
from skill_lsp.targets.agents.codex.config import project_folders, read_config, switched_off
from skill_lsp.targets.agents.codex.order import in_order
from skill_lsp.targets.agents.codex.plugins import (
    PORTABLE_WALK,
    installed_plugins,
    namespace_above,
)
from skill_lsp.targets.agents.codex.yaml import dialect_for, quote_prose
from skill_lsp.targets.calling.syntax import CommandSyntax
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing, Withheld
from skill_lsp.targets.catalog.precedence import clashes, drop_excess, report_all_kept, shadow
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import Plugin, Root, Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.checks import limit_body, require_valid_default_name
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing, Repair
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.target import register
from skill_lsp.text.faults import FILE_START, Fault, FaultKind
from skill_lsp.text.rust import BLANK
from skill_lsp.text.units import cut
from skill_lsp.text.wording import code, counted, kinds_of

if TYPE_CHECKING:
    from skill_lsp.targets.plugins.format import PluginFormat

_MAX_QUALIFIED_NAME = 129
_MAX_FOLDERS = 2_000
_MAX_PORTABLE_BYTES = 8_000
_COMPANION = "agents/openai.yaml"
_NAME = "[A-Za-z0-9_:-]+"
_MENTION = rf"\[\$({_NAME})\]\s*\(([^()]+)\)|\$({_NAME})"
_SHELL_VARIABLES = frozenset("PATH HOME USER SHELL PWD TMPDIR TEMP TMP LANG TERM XDG_CONFIG_HOME".split())
_PICKER_ONLY = "call it only from the `/skills` picker"

_WALK = Walk(min_depth=0, max_depth=6, file_links=False)
_ROOTS = dict.fromkeys((".codex/skills", ".agents/skills"), _WALK)
_OWN_WAYS = {
    "disable-model-invocation": f"set `policy.allow_implicit_invocation: false` in `{_COMPANION}`",
    "policy": f"move it to `{_COMPANION}`",
    "allow_implicit_invocation": f"move it under `policy` in `{_COMPANION}`",
    "short-description": "move it under `metadata`",
}


@register
class Codex(Agent):
    id = "codex"
    title = "Codex"
    release = "0.177.4"
    basis = "observed"
    judges_libraries = True
    own_ways = _OWN_WAYS

    locations = Locations(
        project_roots=_ROOTS,
        user_roots=_ROOTS,
        walk=_WALK,
        own_folders=(".codex",),
        relocations={".codex": "CODEX_HOME"},
        manifests=(".codex-plugin/plugin.json", "plugin.json"),
        marketplaces=(".agents/plugins/marketplace.json",),
        companions=(_COMPANION,),
        counts_folders=True,
    )
    vital_settings = ("config.toml",)
    parsing = Parsing(
        fences=Fences(rf"{BLANK}*+---{BLANK}*+\n", rf"\n{BLANK}*+---{BLANK}*+(?:\n|\Z)"),
        dialect=dialect_for("codex.json"),
        repair=Repair(quote_prose, field_faults=(FaultKind.WRONG_TYPE,)),
        typing=scalars.SERDE,
        coercions=(scalars.as_written,),
    )
    commands = CommandSyntax(sigil="$")
    own_models = r"gpt|codex|^o[0-9]"
    naming = Naming(
        instructions=("AGENTS.md", "AGENTS.override.md"),
        user_settings={".codex/config.toml": "skills.config.name"},
    )

    def project_folders(self, env: Environment) -> list[str]:
        return project_folders(env, self.user_path(env, ".codex"))

    def roots_of_user(self, env: Environment) -> list[Root]:
        home = self.user_path(env, ".codex")
        if home is None:
            return []
        plugins = [
            root
            for folder in installed_plugins(home, self._config(env), env)
            for root in self.plugin_format.load(folder, env).roots
        ]
        return [
            *super().roots_of_user(env),
            Root("/etc/codex/skills", "system", _WALK),
            *plugins,
        ]

    @cached_property
    def plugin_format(self) -> "PluginFormat":
        from skill_lsp.targets.agents.codex.plugin_format import CodexPlugins

        return CodexPlugins()

    def why_link_is_dropped(self, link: str, plugin: Plugin, disk: Disk) -> str | None:
        return "is a symbolic link"

    def identify(self, skill: ParsedSkill) -> None:
        candidate, env = skill.candidate, skill.env
        folder = parent(candidate.real)
        skill.name = skill.fields.get("name") or " ".join(name_of(folder).split())
        skill.description = skill.fields.get("description", "")
        if skill.fields.get("name") == "":
            skill.fields = {key: value for key, value in skill.fields.items() if key != "name"}
        require_valid_default_name(skill)
        if candidate.root.scope != "loose" and (
            prefix := skill.plugin.name if skill.plugin else namespace_above(folder, env)
        ):
            skill.name = f"{prefix}:{skill.name}"
            if len(skill.name) > _MAX_QUALIFIED_NAME and not skill.is_rejected:
                cause = "With its plugin's name before it, the name is too long"
                detail = f"{len(skill.name)} characters, and the limit is {_MAX_QUALIFIED_NAME}"
                skill.reject(
                    FaultKind.FIELD_TOO_LONG, skill.span("name"), cause, "Shorten either name.", detail
                )
        if not re.fullmatch(_NAME, skill.name) and not skill.is_rejected:
            label = "`name`" if skill.name == skill.fields.get("name") else f"The name {code(skill.name)}"
            cause = f"{label} has {kinds_of(re.sub(_NAME, '', skill.name))}"
            fault = FaultKind.INVALID_NAME.at(skill.span("name"), cause, "Use letters, digits and hyphens.")
            skill.report(fault.costing("alters", _PICKER_ONLY))
        if _is_in_portable_plugin(skill):
            room = _MAX_PORTABLE_BYTES - len(skill.document.text[: skill.body.start].encode(errors="replace"))
            limit_body(skill, max(room, 0), "cut it here, as the plugin is in the portable format")
        has_folder = "agents" in map(str.lower, env.disk.listing(candidate.folder).folders)
        agent_files = env.disk.listing(f"{candidate.folder}/agents").files if has_folder else ()
        if "openai.yaml" in agent_files:
            read_companion(skill, f"{candidate.folder}/{_COMPANION}", self.parsing)
        elif "openai.yml" in agent_files:
            cause, path = "The file's name ends in `.yml`", f"{candidate.folder}/agents/openai.yml"
            remedy = "Rename it to `openai.yaml`."
            skill.report(
                Fault(FILE_START, cause, remedy, kind=FaultKind.WRONG_FILE_NAME, path=path).costing(
                    "alters", "never read it"
                )
            )

    def _config(self, env: Environment) -> dict[str, Any]:
        return env.derived(self._read_config)

    def _read_config(self, env: Environment) -> dict[str, Any]:
        return read_config(env, self.user_path(env, ".codex"))

    def _bundled(self, env: Environment) -> dict[str, CodexBundled]:
        return bundled_skills(env, self.user_path(env, ".codex"), self._config(env))

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        """One problem counts all the skills of a root that Codex does not reach."""
        keys = super().clash_keys(entry, env)
        return keys | {entry.candidate.root.path} if _is_past_limit(entry, env) else keys

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        _limit_discovery(entries, env)
        self._disable(entries, env)
        for first, *others in clashes(entries):
            if first.candidate.root.scope == "extra":
                shadow(first, [e for e in others if e.candidate.root != first.candidate.root], env)
        for group in clashes(entries):
            report_all_kept(group, env, f"load both, and neither for {code('$' + group[0].name)}")
        bundled = self._bundled(env)
        for entry in active(entries):
            _give_command(entry, bundled)

    def _disable(self, entries: list[Entry], env: Environment) -> None:
        is_off = switched_off(env, self.user_path(env, ".codex"))
        for entry in active(entries):
            products = entry.traits(CodexPolicy).products
            if products and "codex" not in map(str.lower, products):
                entry.deactivate("disabled", f"`policy.products` in `{_COMPANION}` leaves out `codex`")
            elif is_off(entry.name, entry.candidate.real):
                entry.deactivate("disabled", "Switched off by `skills.config` in `config.toml`")

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        from skill_lsp.targets.agents.codex.listing import model_listing

        offered = [entry for entry in active(entries) if entry.traits(CodexPolicy).allow_implicit_invocation]
        return model_listing(offered, self._bundled(env).values(), self._config(env), self.asked_model(env))

    def why_withheld(self, entry: Entry, env: Environment) -> Withheld | None:
        from skill_lsp.targets.agents.codex.listing import why_withheld

        if entry.traits(CodexPolicy).allow_implicit_invocation:
            return why_withheld(self._config(env))
        return Withheld(f"`{_COMPANION}` sets `policy.allow_implicit_invocation: false`", "Remove that.")

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        text = skill.document.text
        return [
            Segment(f"<skill>\n<name>{skill.name}</name>\n<path>{skill.candidate.real}</path>\n", "added"),
            Segment(cut(text, _MAX_PORTABLE_BYTES, "bytes") if _is_in_portable_plugin(skill) else text),
            Segment("\n</skill>", "added"),
        ]

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        mentions = [
            m for m in re.findall(_MENTION, turn.message) if (m[0] or m[2]).upper() not in _SHELL_VARIABLES
        ]
        paths = {path.strip().removeprefix("skill://") for _, path, _ in mentions}
        loaded = in_order(entries)
        called = [entry for entry in loaded if paths & {entry.path, entry.candidate.real}]
        named = set()
        for name in dict.fromkeys(name for _, _, name in mentions if name):
            claims = sum(entry.name == name for entry in loaded) + (name in self._bundled(turn.env))
            if claims > 1:
                turn.fail(f"{code('$' + name)} is the name of {claims} skills, so it calls none of them.")
            elif name in self._bundled(turn.env):
                turn.notes.append(f"`${name}` calls a skill that comes with Codex.")
            elif claims:
                named.add(name)
            elif turn.message.startswith(f"${name}"):
                turn.fail_unknown(f"${name}", entries)
        called += [entry for entry in loaded if entry.name in named and entry not in called]
        opening = re.findall(rf"\A\[?\$({_NAME})", turn.message)
        for entry in sorted(called, key=lambda entry: entry.name not in opening):
            turn.activate(entry, "command" if entry.name in opening else "mention")
        if not called and (slash := re.match(f"/({_NAME})", turn.message)):
            turn.fail(f"Codex calls a skill with `$`, as in `${slash[1]}`, and not with `/`.")


def _is_in_portable_plugin(skill: ParsedSkill) -> bool:
    return skill.candidate.root.walk is PORTABLE_WALK


def _give_command(entry: Entry, bundled: Collection[str]) -> None:
    command = f"${entry.name}"
    if not re.fullmatch(_NAME, entry.name):
        entry.reason = f"{code(command)} has a character that cannot be part of a mention"
    elif entry.name.upper() in _SHELL_VARIABLES:
        entry.reason = f"`{command}` is taken for an environment variable"
        entry.report(FaultKind.BUILTIN_COLLISION, "alters", entry.reason, _PICKER_ONLY, "Rename the skill.")
    else:
        entry.command = command
        if entry.name in bundled:
            cause, outcome = f"A bundled skill is also called `{entry.name}`", f"load neither for `{command}`"
            entry.report(FaultKind.BUILTIN_COLLISION, "alters", cause, outcome, "Rename the skill.")


def _limit_discovery(entries: list[Entry], env: Environment) -> None:
    by_root: dict[str, list[Entry]] = {}
    for entry in active(entries):
        if _is_past_limit(entry, env):
            by_root.setdefault(entry.candidate.root.path, []).append(entry)
    for dropped in by_root.values():
        cause = f"The skills root holds more than {_MAX_FOLDERS:,} folders"
        outcome = f"never find {counted(len(dropped), 'skill')}, this one among them"
        drop_excess(dropped, cause, outcome, "Move some out of it.")


def _is_past_limit(entry: Entry, env: Environment) -> bool:
    root = entry.candidate.root
    if root.scope == "loose":
        return False
    walks = env.derived(_walks)
    if root not in walks:
        walks[root] = _walked_folders(root, env)
    return len(walks[root]) >= _MAX_FOLDERS and entry.candidate.folder not in walks[root]


def _walks(env: Environment) -> dict[Root, set[str]]:
    """The folders that Codex reaches in each root, filled in as they are asked for."""
    return {}


def _walked_folders(root: Root, env: Environment) -> set[str]:
    """Codex goes breadth first, and stops when it has met as many folders as it will read."""
    walked, pending = {root.path}, deque([(root.path, 0)])
    followed = set()
    while pending:
        folder, depth = pending.popleft()
        if depth >= root.walk.max_depth:
            continue
        listing = env.disk.listing(folder)
        for name in listing.folders:
            path = f"{folder}/{name}"
            if name in listing.links:
                if env.disk.real(path) in followed:
                    continue
                followed.add(env.disk.real(path))
            if not name.startswith(".") and len(walked) < _MAX_FOLDERS:
                walked.add(path)
                pending.append((path, depth + 1))
    return walked
