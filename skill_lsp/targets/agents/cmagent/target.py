"""cmagent, from its documentation. It picks skills by keyword, and a model plays no part in that."""

import os
import re
from collections.abc import Hashable

from skill_lsp.document.tokens import Token, any_of, in_order, scan
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import LENIENT
from skill_lsp.files.paths import parent
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.cmagent.manifest import manifest_entry
from skill_lsp.targets.agents.cmagent.tools import CmagentTools
from skill_lsp.targets.calling.expansion import positional_values, substitute, trimmed
from skill_lsp.targets.calling.hooks import Hooks
from skill_lsp.targets.calling.syntax import ARGUMENTS_FROM_0, CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import ActiveSkill, Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.catalog.precedence import (
    clashes,
    command_keys,
    lose_to_builtin,
    path_label,
    report_all_kept,
    shadow,
)
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.not_found import missed_by_walk
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate, Walk
from skill_lsp.targets.environment import Environment, strings
from skill_lsp.targets.loading.checks import require_body
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Quirks
from skill_lsp.targets.target import register
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code

_COMMAND_LENGTH = 32
_WALK = Walk(hidden=True)
_PACKAGE_WALK = _WALK._replace(max_depth=3)
_BUILTINS = frozenset(
    "help clear compact new session rename undo redo retry status stats config model provider agent "
    "permissions verbose reload-skills plan todo todos goal memory brain btw init debug quit exit q "
    "steer queue".split()
)


class CmagentHooks(Hooks):
    events = tuple(
        "on_session_start on_session_end on_message_received on_message_incoming on_message_sent "
        "before_llm_call before_tool_call on_after_tool_call on_heartbeat_tick".split()
    )

    def folders(self, skill: ParsedSkill) -> dict[str, str]:
        return _folder_variables(skill)


@register
class Cmagent(Agent):
    id = "cmagent"
    title = "cmagent"
    release = "its documentation of 2026"
    basis = "docs"

    lets_model_choose = False

    locations = Locations(
        user_roots={".cmagent/skills": _WALK},
        walk=_WALK,
        own_folders=(".cmagent",),
        relocations={".cmagent": "CMAGENT_HOME"},
    )
    parsing = Parsing(dialect=LENIENT, coercions=(scalars.as_written, scalars.yaml_1_1_words))
    name_folder_mismatch = "discouraged"
    trigger_fields = ("activation",)
    quirks = {"background": Quirks(unimplemented="a fork always blocks")}
    commands = CommandSyntax(sigil="/", builtins=_BUILTINS)
    tools = CmagentTools()
    hooks = CmagentHooks()
    prompt = PromptSyntax(
        placeholders=ARGUMENTS_FROM_0,
        escape="\\",
        variables={
            "SKILL_ROOT": "The skill's folder.",
            "CLAUDE_PLUGIN_ROOT": "The package's folder, or the skill's if it is in no package.",
        },
        folder_variables=("SKILL_ROOT",),
        default_shell="cmd" if os.name == "nt" else "sh",
    )

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        package = _package(candidate)
        if package and SKILL_FILE not in env.disk.listing(f"{candidate.root.path}/{package}").files:
            candidate = candidate._replace(root=candidate.root._replace(walk=_PACKAGE_WALK))
        return missed_by_walk(candidate, env.disk)

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        activation = skill.fields.get("activation")
        skill.search_terms = (*strings(activation, "keywords"), *strings(activation, "tags"))
        if package := _package(skill.candidate):
            skill.name = f"{package}/{skill.candidate.default_name}"
        if skill.fields.get("command-dispatch"):
            require_body(skill)

    def fields_for_new_skill(self) -> dict[str, str]:
        return {"user-invocable": "true"}

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        return super().clash_keys(entry, env) | command_keys(_sanitised(entry.name))

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        for winner, *others in clashes(entries):
            shadow(winner, [other for other in others if other.candidate.root != winner.candidate.root], env)
        for entry in active(entries):
            if manifest_entry(entry, env).get("availability") == "disabled":
                entry.deactivate("disabled", "Switched off in `manifest.toml`")
            elif env.is_live and (unmet := _unmet_requirement(entry, env)):
                entry.deactivate("disabled", unmet)
        self._give_unique_commands([e for e in active(entries) if e.fields.get("user-invocable")], env)
        for group in clashes(entry for entry in entries if not entry.problems):
            report_all_kept(group, env, "load both under one name")

    def _give_unique_commands(self, entries: list[Entry], env: Environment) -> None:
        reserved = {self.canonical(name) for name in self.commands.builtins}
        holders: dict[str, Entry] = {}
        last_numbers: dict[str, int] = {}
        for entry in entries:
            wanted = name = _sanitised(entry.name)
            if not wanted:
                cause = f"The name {code(entry.name)} has no letter or digit"
                entry.report(
                    FaultKind.INVALID_NAME, "loses", cause, "give this skill no command", "Rename the skill."
                )
                continue
            if wanted in reserved:
                lose_to_builtin(entry, f"/{wanted}")
                continue
            while name in holders:
                last_numbers[wanted] = last_numbers.get(wanted, 1) + 1
                name = f"{wanted}_{last_numbers[wanted]}"
            holders[name] = entry
            is_plain_package = _package(entry.candidate) and self.canonical(entry.name) == name
            entry.command = f"/{entry.name if is_plain_package else name}"
            if name != wanted:
                _report_renaming(holders[wanted], entry, env)

    def canonical(self, command: str) -> str:
        return command[:1] + re.sub("[-/]", "_", command[1:])

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        return ModelListing(
            [], note="cmagent gives its model no listing: it picks skills by their `activation`."
        )

    def may_have_command(self, skill: ParsedSkill) -> bool:
        return bool(skill.fields.get("user-invocable"))

    def lacks_trigger(self, skill: ParsedSkill) -> Fault | None:
        criteria = (strings(skill.fields, "activation", name) for name in ("keywords", "tags", "patterns"))
        if self.may_have_command(skill) or ("activation" in skill.fields and any(map(any, criteria))):
            return None
        if _has_failed_trigger(skill):
            return None
        cause = "The skill is not user-invocable, and has no `activation` keywords, tags or patterns"
        return Fault(skill.span("name"), cause, "Add `user-invocable: true`, or `activation.keywords`.")

    def required_arguments(self, skill: ParsedSkill) -> str | None:
        # A tool that is called directly takes its input as JSON.
        return "{}" if skill.fields.get("command-dispatch") else None

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        names = any_of(self.argument_names(skill))
        placeholders = (
            rf"\$(?:(?<=\\\$)(?<!\\\\\$)(?P<escape>)(?=[0-9]|ARGUMENTS|(?:{names})(?!\w))"
            rf"|ARGUMENTS\[(?P<index_long>[0-9]+)\]|(?P<named>{names})(?!\w)|(?P<all>ARGUMENTS)"
            rf"|(?P<index>[0-9]+)|\{{(?P<variable>{any_of(self.prompt.variables)})\}})"
        )
        text = skill.document.text
        return in_order(
            scan(text, skill.body, placeholders) if "$" in text else (),
            scan(text, skill.body, r"!(?<!\S!)`(?P<shell>[^`\n]+)`") if "!" in text else (),
        )

    def body_folders(self, skill: ParsedSkill) -> dict[str, str]:
        return _folder_variables(skill)

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        names = self.argument_names(skill)
        values = positional_values(arguments, _shell_words(arguments or ""), names, self.body_folders(skill))
        return substitute(skill.document.text, trimmed(skill.document.text, skill.body), skill.tokens, values)

    def on_activation(self, turn: Turn, entry: Entry, active: ActiveSkill) -> None:
        from skill_lsp.targets.agents.cmagent.turn import apply_to_turn

        apply_to_turn(turn, entry, active)

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        from skill_lsp.targets.agents.cmagent.turn import resolve

        called = self.find_called(turn, entries)
        if turn.resolved:
            resolve(turn, called, active(entries))


def _has_failed_trigger(skill: ParsedSkill) -> bool:
    """An attempt to give the skill a command or an activation, whose fault has a finding of its own."""
    triggers = ("user-invocable", "activation")
    return bool(
        skill.fields.get("command-dispatch")
        or skill.fields.get("command-tool")
        or any(map(skill.faults_in, triggers))
        or any(
            key.within[:1] == ("activation",) or near_miss(key.key.text, triggers) for key in skill.unknown
        )
    )


def _folder_variables(skill: ParsedSkill) -> dict[str, str]:
    folder = skill.candidate.folder
    package = parent(parent(folder)) if _package(skill.candidate) else folder
    return {"SKILL_ROOT": folder, "CLAUDE_PLUGIN_ROOT": package}


def _package(candidate: Candidate) -> str | None:
    parts = candidate.parts
    return parts[0] if len(parts) == 4 and parts[1] == "skills" else None


def _sanitised(name: str) -> str:
    return re.sub(r"\W", "_", name.lower())[:_COMMAND_LENGTH].strip("_")


def _report_renaming(holder: Entry, renamed: Entry, env: Environment) -> None:
    """The skill that came second gets a number after its command."""
    remedy = "Rename one of them."
    cause = f"{path_label(holder, env)} has the command `{holder.command}`"
    renamed.report(
        FaultKind.NAME_COLLISION, "alters", cause, f"call this skill `{renamed.command}`", remedy, holder
    )
    if not holder.problems:
        cause = f"{path_label(renamed, env)} also wants the command `{holder.command}`"
        outcome = f"give it to this skill, and call that one `{renamed.command}`"
        holder.report(FaultKind.NAME_COLLISION, "alters", cause, outcome, remedy, renamed)


def _unmet_requirement(entry: Entry, env: Environment) -> str | None:
    from skill_lsp.files.programs import has_program

    for program in strings(entry.fields, "requires", "bins"):
        if not has_program(program, env.variables.get("PATH")):
            return f"It requires {code(program)}, which is not on PATH"
    for variable in strings(entry.fields, "requires", "env"):
        if variable not in env.variables:
            return f"It requires the variable {code(variable)}, which is not set"
    return None


def _shell_words(arguments: str) -> list[str]:
    import shlex

    try:
        return shlex.split(arguments)
    except ValueError:
        # An apostrophe in ordinary prose opens no quotation.
        return arguments.split()
