"""OpenClaw, as observed. It leaves out the skills whose needs the machine does not meet."""

import re
from collections.abc import Hashable, Iterable

from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects import npm_yaml
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.openclaw import frontmatter
from skill_lsp.targets.agents.openclaw.roots import (
    SHARED_ROOT,
    USER_WALK,
    WALK,
    drop_over_limits,
    find_roots,
    load_order,
    may_be_too_full,
    reached,
    why_missed,
)
from skill_lsp.targets.agents.openclaw.settings import SETTINGS_FILE, STATE_FOLDER, OpenClawSettings
from skill_lsp.targets.calling.syntax import CommandSyntax
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.catalog.precedence import command_keys, first_wins, path_label
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import Candidate, Root
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.checks import too_large
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing, Repair
from skill_lsp.targets.schema import Quirks
from skill_lsp.targets.target import register
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.javascript import locale_order, trim
from skill_lsp.text.terminal_codes import TERMINAL_CODE
from skill_lsp.text.wording import code

_COMMAND_LENGTH = 32
_BUILTINS = frozenset(
    "acp activation agents allowlist approve bash btw commands compact config context dashboard debug "
    "diagnostics elev elevated exec export fast goal help id learn login loop mcp model models name new "
    "openclaw plugin plugins queue reason reasoning reset restart send session side skill status steer stop "
    "subagents t tasks tell think thinking tools trace trajectory tts update usage v verbose whoami".split()
)
# It reads these too. They are not in the schema, so that they stay unknown keys for the other targets.
_MINOR_KEYS = ("homepage", "command_dispatch", "command_tool", "command_arg_mode")
_NOT_SHOWN = rf"{TERMINAL_CODE}|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
_EXACT = Quirks(has_exact_types=True)


@register
class OpenClaw(Agent):
    id = "openclaw"
    title = "OpenClaw"
    release = "2026.9.6"
    basis = "observed"

    # A project's `skills` is a root too, but is left out here, since the name is no sign of OpenClaw.
    locations = Locations(
        project_roots={SHARED_ROOT: WALK},
        user_roots={
            f"{STATE_FOLDER}/workspace/skills": WALK,
            SHARED_ROOT: USER_WALK,
            f"{STATE_FOLDER}/skills": USER_WALK,
        },
        walk=WALK,
        own_folders=(STATE_FOLDER,),
        counts_folders=True,
        relocations={STATE_FOLDER: "OPENCLAW_STATE_DIR"},
    )
    parsing = Parsing(
        needs_utf8=False,
        fences=frontmatter.FENCES,
        dialect=npm_yaml.NPM_YAML,
        repair=Repair(frontmatter.quote_prose),
        may_misread=True,
        typing=npm_yaml.typed,
        coercions=(scalars.as_javascript,),
    )
    quirks = {"metadata": _EXACT}
    allows_any_metadata = True
    commands = CommandSyntax(sigil="/", builtins=_BUILTINS)

    def _settings(self, env: Environment) -> OpenClawSettings:
        return env.derived(self._read_settings)

    def _read_settings(self, env: Environment) -> OpenClawSettings:
        return OpenClawSettings(env, self.user_path(env, STATE_FOLDER))

    def roots(self, env: Environment) -> list[Root]:
        return find_roots(self._settings(env))

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        return why_missed(candidate, self._settings(env))

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        """The last to be loaded wins."""
        return sorted(candidates, key=load_order, reverse=True)

    def cost_of(self, fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
        field = fault.field
        is_lost = field in ("name", "description") and not skill.fields.get(field)
        if field and is_lost and (text := trim(frontmatter.text_of(skill, field) or "")):
            return Cost("alters", f"take {code(text)} for the {field}")
        return usual

    def identify(self, skill: ParsedSkill) -> None:
        from skill_lsp.targets.agents.openclaw.gating import OpenClawTraits, read_needs

        name, description = (trim(frontmatter.text_of(skill, key) or "") for key in ("name", "description"))
        skill.name = name or trim(skill.candidate.default_name)
        skill.description = description if description.isprintable() else re.sub(_NOT_SHOWN, "", description)
        if problem := too_large(skill.document, self._settings(skill.env).limit("maxSkillFileBytes")):
            skill.report(problem)
        raw_description = None if description == skill.description else description
        skill.traits = OpenClawTraits(read_needs(skill), raw_description)
        for key in _MINOR_KEYS:
            skill.mark_known(key)

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        root = entry.candidate.root
        keys = super().clash_keys(entry, env) | command_keys(_command_for(entry.name))
        return keys | {root} if may_be_too_full(root, self._settings(env)) else keys

    def file_allowance(self, env: Environment) -> int:
        return self._settings(env).limit("maxSkillsLoadedPerSource")

    def in_counting_order(self, candidates: list[Candidate], env: Environment) -> Iterable[Candidate]:
        return reached(reversed(candidates), self._settings(env))

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        """A skill hides those of its name even if it is then left out itself."""
        from skill_lsp.targets.agents.openclaw.gating import OpenClawTraits, unmet_need

        settings = self._settings(env)
        drop_over_limits(entries, settings)
        first_wins(entries, env)
        for entry in active(entries):
            needs = entry.traits(OpenClawTraits).needs
            if switch := settings.switched_off_by(entry.name, needs.skill_key or entry.name):
                entry.deactivate("disabled", f"Switched off by {switch} in `{SETTINGS_FILE}`")
            elif env.is_live and (unmet := unmet_need(entry.name, needs, settings)):
                entry.deactivate("disabled", unmet)
        _give_commands([entry for entry in active(entries) if entry.is_user_invocable], env)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        from skill_lsp.targets.agents.openclaw.listing import listing

        return listing(entries, self._settings(env))

    def may_have_command(self, skill: ParsedSkill) -> bool:
        return skill.fields.get("user-invocable") is not False

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        from skill_lsp.targets.agents.openclaw.turn import INSTRUCTION, reference

        if arguments is None:
            # The model reads the file with its ordinary tool.
            return [Segment(skill.document.text)]
        return [Segment(INSTRUCTION, "added"), reference(skill)]

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        from skill_lsp.targets.agents.openclaw.turn import resolve

        resolve(turn, entries, _BUILTINS)


def _command_for(name: str) -> str:
    return re.sub("[^a-z0-9]+", "_", name.lower()).strip("_")[:_COMMAND_LENGTH] or "skill"


def _give_commands(entries: list[Entry], env: Environment) -> None:
    """A command that is taken gets a number."""
    holders: dict[str, Entry | None] = dict.fromkeys(_BUILTINS)
    numbers: dict[str, int] = {}
    for entry in sorted(entries, key=lambda entry: locale_order(entry.name)):
        wanted = name = _command_for(entry.name)
        while name in holders:
            numbers[wanted] = numbers.get(wanted, 1) + 1
            suffix = f"_{numbers[wanted]}"
            name = wanted[: _COMMAND_LENGTH - len(suffix)] + suffix
        holders[name], entry.command = entry, f"/{name}"
        if name == wanted:
            continue
        kind, cause = FaultKind.BUILTIN_COLLISION, f"`/{wanted}` is a built-in command"
        if not re.search("[a-z0-9]", entry.name.lower()):
            kind, cause = FaultKind.INVALID_NAME, f"The name {code(entry.name)} has no ASCII letter or digit"
        elif holder := holders[wanted]:
            kind, cause = FaultKind.NAME_COLLISION, f"{path_label(holder, env)} has the command `/{wanted}`"
        entry.report(
            kind, "alters", cause, f"call this skill `/{name}`", "Rename the skill.", holders[wanted]
        )
