"""Gemini CLI, as observed. It reads two fields, and finds them even in broken YAML."""

import os
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from collections.abc import Hashable
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from skill_lsp.document.frontmatter.fences import OWN_LINES, Fences
from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.document.json.reader import json_in
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token, any_of, scan
from skill_lsp.document.yaml.dialects import js_yaml
from skill_lsp.files.paths import is_within
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.gemini.scan import scan_lines
from skill_lsp.targets.calling.expansion import substitute, trimmed
from skill_lsp.targets.calling.syntax import CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing, fill, skill_element
from skill_lsp.targets.catalog.precedence import (
    RENAME,
    clashes,
    command_keys,
    disable,
    first_wins,
    path_label,
)
from skill_lsp.targets.config_files import json_object
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import Candidate, Root, Walk
from skill_lsp.targets.environment import Environment, setting, strings
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing, Repair
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.target import register
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.javascript import SPACE, SPACES, trim
from skill_lsp.text.wording import code, kinds_of

if TYPE_CHECKING:
    from skill_lsp.targets.plugins.format import PluginFormat

_WALK = Walk(min_depth=0, skipped_folders=("node_modules",))
_MANIFEST = "gemini-extension.json"
_EXTENSIONS = ".gemini/extensions"
_SETTINGS = ".gemini/settings.json"
_REPLACED_IN_NAMES = str.maketrans(dict.fromkeys(':\\/<>*?"|', "-"))
_WIDE_ENCODINGS = {"utf-32": (BOM_UTF32_LE, BOM_UTF32_BE), "utf-16": (BOM_UTF16_LE, BOM_UTF16_BE)}
_BUNDLED = ("skill-creator", "antigravity-support")
_PREAMBLE = (
    "# Available Agent Skills\n\nYou have access to the following specialized skills. To activate a skill and"
    " receive its detailed instructions, call the `activate_skill` tool with the skill's name.\n\n"
    "<available_skills>\n"
)

_ROOTS = {".agents/skills": _WALK, ".gemini/skills": _WALK}
# Their aliases are not here, since a skill takes those over.
_BUILTINS = frozenset(
    "about agents auth bug bug-memory chat clear commands compress copy corgi directory docs editor "
    "export-session extensions footer gemma help hooks ide init mcp memory model permissions plan "
    "policies privacy quit resume rewind settings setup-github shortcuts skills stats tasks "
    "terminal-setup theme tools vim".split()
)


@register
class Gemini(Agent):
    id = "gemini"
    title = "Gemini CLI"
    release = "0.72.0"
    basis = "observed"
    judges_libraries = True

    locations = Locations(
        project_roots=_ROOTS,
        user_roots=_ROOTS,
        walk=_WALK,
        own_folders=(".gemini",),
        relocations={"": "GEMINI_CLI_HOME"},
        manifests=(_MANIFEST,),
    )
    vital_settings = ("settings.json",)
    parsing = Parsing(
        needs_utf8=False,
        # Dashes on the second line cannot close the frontmatter, and YAML takes them for its own start.
        fences=Fences(r"\ufeff{0,2}---[ \t]*\r?\n(?:---[ \t]*(?=\r?\n))?", OWN_LINES.closer),
        dialect=js_yaml.JS_YAML_4,
        repair=Repair(
            scan_lines, field_faults=(FaultKind.WRONG_TYPE, FaultKind.MISSING_FIELD, FaultKind.MISSPELT_FIELD)
        ),
        may_misread=True,
        typing=js_yaml.TYPING_4,
    )
    commands = CommandSyntax(sigil="/", builtins=_BUILTINS)
    prompt = PromptSyntax(
        variables={
            "extensionPath": "In an extension's skill, the extension's folder.",
            "workspacePath": "In an extension's skill, the project's folder.",
            "pathSeparator": "In an extension's skill, the system's path separator.",
            "/": "In an extension's skill, the system's path separator.",
        }
    )
    naming = Naming(
        instructions=("GEMINI.md",),
        project_settings={_SETTINGS: "skills.disabled"},
        user_settings={_SETTINGS: "skills.disabled"},
    )

    def roots_of_user(self, env: Environment) -> list[Root]:
        roots = super().roots_of_user(env)
        installed = self.user_path(env, _EXTENSIONS)
        if installed is None:
            return roots
        for name in reversed(env.disk.listing(installed).folders):
            folder = f"{installed}/{name}"
            origin = env.config(f"{folder}/.gemini-extension-install.json")
            if origin.get("type") == "link" and isinstance(origin.get("source"), str):
                folder = env.path_from(origin["source"]) or folder
            if env.disk.is_file(f"{folder}/{_MANIFEST}"):
                roots += self.plugin_format.load(folder, env).roots
        return roots

    @cached_property
    def plugin_format(self) -> "PluginFormat":
        from skill_lsp.targets.agents.gemini.extensions import GeminiExtensions

        return GeminiExtensions(_MANIFEST, _WALK)

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        return sorted(candidates, key=lambda candidate: len(candidate.parts) == 1)

    def in_own_encoding(self, document: Document) -> Document:
        for encoding, marks in _WIDE_ENCODINGS.items():
            if document.data and document.data.startswith(marks):
                return Document(document.path, document.data.decode(encoding, errors="replace"))
        return document

    def identify(self, skill: ParsedSkill) -> None:
        if skill.header is None or not {"name", "description"} <= skill.fields.keys():
            super().identify(skill)
            return
        written, description = (js_yaml.text_of(skill.header, key) for key in ("name", "description"))
        name = written.translate(_REPLACED_IN_NAMES)
        if name != written:
            cause = f"`name` has {kinds_of(c for c in written if ord(c) in _REPLACED_IN_NAMES)}"
            outcome, remedy = f"call the skill {code(name)}", "Use hyphens instead."
            skill.report(
                FaultKind.INVALID_NAME.at(skill.span("name"), cause, remedy).costing("alters", outcome)
            )
        for key, value in ("name", name), ("description", description):
            if not trim(value):
                cause, outcome = f"`{key}` is empty", f"list the skill with no {key}"
                skill.report(
                    FaultKind.MISSING_FIELD.at(skill.key_span(key), cause, "Give it a value.").costing(
                        "alters", outcome
                    )
                )
        skill.name, skill.description = name, description
        for variable, value in _variables(skill).items():
            skill.description = skill.description.replace(f"${{{variable}}}", value)

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        return super().clash_keys(entry, env) | command_keys(_command_word(entry))

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        enablement = env.config(self.user_path(env, f"{_EXTENSIONS}/extension-enablement.json"))
        switched_off = [name for name in enablement if not _is_enabled(enablement, name, env.project)]
        disable(entries, switched_off, "`extension-enablement.json`", lambda e: e.plugin_name or None)
        first_wins(entries, env)
        paths = (f"{env.project}/{_SETTINGS}", self.user_path(env, _SETTINGS))
        settings = [env.config(path, _parse_settings) for path in paths]
        switches = (setting(config, "skills", "enabled") for config in settings)
        if next((switch for switch in switches if switch is not None), True) is False:
            disable(entries, {entry.name for entry in entries}, "`skills.enabled` in `settings.json`")
        names = {name.lower() for config in settings for name in strings(config, "skills", "disabled")}
        disable(entries, names, "`skills.disabled` in `settings.json`", _lookup_name)
        for *others, found in clashes(entries, _lookup_name):
            for entry in others:
                cause = f"The name of {path_label(found, env)} differs from this one only in case"
                entry.report(
                    FaultKind.NAME_COLLISION, "alters", cause, "activate that one for both", RENAME, found
                )
        self._give_commands(active(entries), env)

    def _give_commands(self, entries: list[Entry], env: Environment) -> None:
        """If several want one command, each gets a number after it. Only a built-in keeps its name."""
        claims: dict[str, list[Entry]] = {}
        for entry in reversed(entries):
            if word := _command_word(entry):
                claims.setdefault(word, []).append(entry)
        folders = filter(None, [f"{env.project}/.gemini/commands", self.user_path(env, ".gemini/commands")])
        command_files = {name for folder in folders for name in env.disk.listing(folder).files}
        for word, claimants in claims.items():
            if word in self.commands.builtins:
                kind, cause = FaultKind.BUILTIN_COLLISION, f"`/{word}` is a built-in command"
            elif len(claimants) > 1 or f"{word}.toml" in command_files:
                kind, cause = (
                    FaultKind.NAME_COLLISION,
                    f"Another skill or command file is also {code('/' + word)}",
                )
                # The second to arrive is renamed first.
                claimants[:2] = reversed(claimants[:2])
            else:
                claimants[0].command = f"/{word}"
                continue
            free = (f"/{word}{number}" for number in count(1) if f"{word}{number}" not in claims)
            for entry, command in zip(claimants, free, strict=False):
                entry.command = command
                entry.report(kind, "alters", cause, f"call this skill {code(command)}", "Rename the skill.")

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        """Lowest rank first. A skill that replaces another, even a bundled one, takes its place."""
        loaded = [entry.name for entry in reversed(entries) if entry.status in ("active", "shadowed")]
        places = {name: place for place, name in enumerate(dict.fromkeys([*_BUNDLED, *loaded]))}
        ordered = sorted(active(entries), key=lambda entry: places[entry.name])
        lines = (skill_element(entry, entry.path) for entry in ordered)
        note = "The skills that come with Gemini CLI are listed before these."
        return fill(lines)._replace(preamble=_PREAMBLE, closing="\n</available_skills>", note=note)

    def variables_in(self, skill: ParsedSkill) -> list[str]:
        return list(self.prompt.variables) if skill.plugin else []

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        if skill.plugin is None:
            return []
        return list(
            scan(skill.document.text, skill.body, rf"\$\{{(?P<variable>{any_of(self.prompt.variables)})\}}")
        )

    def body_folders(self, skill: ParsedSkill) -> dict[str, str]:
        return {"extensionPath": skill.plugin.folder} if skill.plugin else {}

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        from skill_lsp.targets.agents.gemini.tree import folder_tree

        text, values = skill.document.text, _variables(skill)
        resources = (
            f"<available_resources>\n    {folder_tree(skill.candidate.folder)}\n  </available_resources>"
        )
        return [
            _opening(skill.name),
            *substitute(
                text, trimmed(text, skill.body, SPACES), skill.tokens, lambda token: values[token.key]
            ),
            Segment(f"\n  </instructions>\n\n  {resources}\n</activated_skill>", "added"),
        ]

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        if called := self.find_called(turn, entries):
            entry, arguments = called
            # The tool looks the name up in any case, and takes the skill that was loaded first.
            found = next(e for e in reversed(active(entries)) if _lookup_name(e) == _lookup_name(entry))
            turn.activate(found, "command", arguments).segments[0] = _opening(entry.name)
            turn.user_message = " ".join(arguments.split()) or f"Use the skill {entry.name}"


def _opening(name: str) -> Segment:
    return Segment(f'<activated_skill name="{name}">\n  <instructions>\n    ', "added")


def _variables(skill: ParsedSkill) -> dict[str, str]:
    if skill.plugin is None:
        return {}
    folder = skill.plugin.folder
    return {"extensionPath": folder, "workspacePath": skill.env.project, "pathSeparator": os.sep, "/": os.sep}


def _is_enabled(enablement: object, extension: str, project: str) -> bool:
    """The last rule that matches the project decides. A final `*` includes the folders below."""
    # Gemini writes a Windows folder as `/C:/work/`.
    project = project if project.startswith("/") else f"/{project}"
    for rule in reversed(strings(enablement, extension, "overrides")):
        folder = rule.removeprefix("!").rstrip("*/")
        if project == folder or (rule.endswith("*") and is_within(project, folder)):
            return not rule.startswith("!")
    return True


def _lookup_name(entry: Entry) -> str:
    return entry.name.lower()


def _command_word(entry: Entry) -> str:
    word = re.sub(f"{SPACE}+", "-", trim(entry.name))
    return f"{entry.plugin_name}:{word}" if entry.plugin_name else word


def _parse_settings(document: Document) -> dict[str, Any]:
    """It strips the comments, and reads the rest as strict JSON."""
    return json_object(json_in(document), frozenset({Mistake.COMMENT}))
