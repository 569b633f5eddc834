"""OpenCode 1, as observed. It reads two fields, and searches its roots to any depth."""

import re
from collections.abc import Iterator

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token, in_order, scan
from skill_lsp.document.yaml.dialects import js_yaml
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.opencode.config import CONFIG_NAMES, Settings, is_set
from skill_lsp.targets.calling.attachments import Attachments
from skill_lsp.targets.calling.inline_shell import InlineShell
from skill_lsp.targets.calling.syntax import CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing, Withheld, fill, skill_element, xml_escaped
from skill_lsp.targets.catalog.precedence import RENAME, clashes, keep_any_one
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.parents import all_parents, without_home
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Root, Scope, Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing, Repair
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.target import register
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.javascript import SPACE, locale_order, trim
from skill_lsp.text.wording import code, kinds_of

_WALK = Walk(min_depth=0, max_depth=ANY_DEPTH)
_SHARED_ROOTS = {".claude/skills": _WALK._replace(hidden=True), ".agents/skills": _WALK._replace(hidden=True)}
_PROJECT_ROOTS = {".opencode/skills": _WALK, ".opencode/skill": _WALK, **_SHARED_ROOTS}
_USER_FOLDER = ".config/opencode"
_SKILL_FOLDERS = ("skill", "skills")
_INLINE_SHELL = r"!`(?P<shell>[^`]+)`"
_PREAMBLE = (
    "Skills provide specialized instructions and workflows for specific tasks.\n"
    "Use the skill tool to load a skill when a task matches its description.\n<available_skills>\n"
)


def _colons_into_blocks(document: Document, excerpt: Excerpt) -> Excerpt | None:
    """Each unquoted top-level value with a colon becomes a literal block, if the fences are plain."""
    is_closed = excerpt.locate(0, len(excerpt.text)).end < len(document.text)
    if not is_closed or not document.text.startswith(("---\n", "---\r\n")):
        return None
    return excerpt.edited(_block_edits(excerpt.text))


def _block_edits(text: str) -> Iterator[Edit]:
    blanks = rf"(?:(?!\n){SPACE})*+"
    for line in re.finditer(rf"(?am)^[A-Za-z_]\w*({blanks}:{blanks})([^\r\n\u2028\u2029]*+)\r?$", text):
        value = trim(line[2])
        if ":" in value and value[0] not in "\"'":
            yield Edit(Span(*line.span(1)), ": |-\n  ")
            if value != line[2]:
                yield Edit(Span(line.start(2) + len(value), line.end(2)), "")


_DENIED = "`permission` in `opencode.json` keeps it from the model"
_OWN_WAYS = {"disable-model-invocation": "deny the skill under `permission.skill` in `opencode.json`"}


class _OpenCodeShell(InlineShell):
    """It puts in standard output as it is, whatever the exit status."""

    keeps_errors = False

    def output(self, printed: str, status: int) -> str:
        return printed


@register
class OpenCode(Agent):
    id = "opencode"
    title = "OpenCode"
    release = "1.19.5"
    basis = "observed"
    judges_libraries = True
    own_ways = _OWN_WAYS

    locations = Locations(
        project_roots=_PROJECT_ROOTS,
        user_roots={f"{_USER_FOLDER}/skills": _WALK, f"{_USER_FOLDER}/skill": _WALK, **_PROJECT_ROOTS},
        walk=_WALK,
        own_folders=(".opencode", _USER_FOLDER),
        relocations={".config": "XDG_CONFIG_HOME"},
    )
    vital_settings = CONFIG_NAMES
    parsing = Parsing(
        needs_utf8=False,
        # gray-matter's: a language may follow the opening dashes, and anything the closing ones.
        fences=Fences(
            r"\ufeff?---[ \t]*+(?:(?i:ya?ml)|(?:json|js|javascript)(?=\s*\{))?[ \t]*\r?\n",
            r"\n---\r?\n?",
            open_ended=True,
        ),
        dialect=js_yaml.JS_YAML_3,
        repair=Repair(_colons_into_blocks),
        may_misread=True,
        typing=js_yaml.TYPING_3,
    )
    commands = CommandSyntax(sigil="/", builtins=frozenset(("init", "review")))
    prompt = PromptSyntax(
        placeholders={
            "$ARGUMENTS": "Everything typed after the command.",
            "$1": "One argument, counted from 1. The highest number in the skill takes all the rest too.",
        },
        blanks_missing_arguments=True,
        first_index=1,
        default_shell="bash",
    )
    naming = Naming(
        instructions=("AGENTS.md",),
        project_settings={
            folder + name: "permission.skill" for folder in ("", ".opencode/") for name in CONFIG_NAMES
        },
        user_settings={f".config/opencode/{name}": "permission.skill" for name in CONFIG_NAMES},
    )

    def _settings(self, env: Environment) -> Settings:
        return env.derived(self._read_settings)

    def _read_settings(self, env: Environment) -> Settings:
        return Settings(env, self.user_path(env, _USER_FOLDER))

    def roots(self, env: Environment) -> list[Root]:
        """Duplicates race, and the one that is found last tends to win, so that ranks first."""
        settings = self._settings(env)
        bases: list[tuple[str | None, Scope]] = [(env.home, "user")]
        bases += [(folder, "project") for folder in without_home(all_parents(env), env)]
        roots = [
            Root(f"{base}/{relative}", scope, _SHARED_ROOTS[relative])
            for base, scope in bases
            for relative in _shared_roots(env)
            if base is not None
        ]
        roots += [
            Root(f"{folder}/{name}", "project" if folder in settings.project_folders else "user", _WALK)
            for folder in settings.folders
            for name in _SKILL_FOLDERS
        ]
        roots += [Root(path, "configured", _WALK) for path in settings.skill_paths()]
        return roots[::-1]

    def cost_of(self, fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
        loads_undescribed = "name" in skill.fields and "description" not in skill.fields
        if fault.field == "description" and usual.effect == "alters" and loads_undescribed:
            return Cost("alters", "never tell the model of this skill")
        return usual

    def identify(self, skill: ParsedSkill) -> None:
        if skill.header is None or "name" not in skill.fields:
            super().identify(skill)
            return
        skill.name = js_yaml.text_of(skill.header, "name")
        if "description" in skill.fields:
            skill.description = js_yaml.text_of(skill.header, "description")
        if not _can_be_typed(skill.name):
            cause = (
                f"`name` has {kinds_of(filter(str.isspace, skill.name))}" if skill.name else "`name` is empty"
            )
            outcome, remedy = "give this skill no command", self.schema.properties["name"].remedy or ""
            skill.report(
                FaultKind.INVALID_NAME.at(skill.span("name"), cause, remedy).costing("alters", outcome)
            )

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        for group in clashes(entries):
            keep_any_one(group, env)
        settings = self._settings(env)
        taken, is_denied = settings.commands(), settings.denial()
        self.give_commands([e for e in entries if e.name not in taken and _can_be_typed(e.name)])
        for entry in active(entries):
            if entry.name in taken:
                entry.reason = f"A command is also called {code('/' + entry.name)}"
                entry.report(
                    FaultKind.NAME_COLLISION, "alters", entry.reason, "run that, not this skill", RENAME
                )
            elif is_denied(entry.name):
                entry.reason = _DENIED

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        is_denied = self._settings(env).denial()
        offered = [e for e in active(entries) if "description" in e.fields and not is_denied(e.name)]
        offered.sort(key=lambda entry: locale_order(entry.name))
        lines = (skill_element(entry, xml_escaped(entry.path, apostrophe="&#39;")) for entry in offered)
        note = "OpenCode's own `customize-opencode` is listed among these."
        return fill(lines)._replace(preamble=_PREAMBLE, closing="\n</available_skills>", note=note)

    def why_withheld(self, entry: Entry, env: Environment) -> Withheld | None:
        if "description" not in entry.fields:
            return Withheld("It has no `description`", "Add one.")
        return Withheld(_DENIED, "Allow it there.")

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        text = skill.document.text
        return in_order(
            scan(text, skill.body, r"\$(?:(?P<all>ARGUMENTS)|(?P<index>[0-9]+))") if "$" in text else (),
            scan(text, skill.body, _INLINE_SHELL) if "!`" in text else (),
        )

    def inline_shell(self) -> InlineShell:
        return _OpenCodeShell()

    def attachments(self) -> Attachments:
        from skill_lsp.targets.agents.opencode.attachments import OpenCodeAttachments

        return OpenCodeAttachments()

    def bring_in(self, turn: Turn, entries: list[Entry]) -> None:
        for called in turn.skills:
            if called.via == "command":
                self.attachments().attach_from(turn, called)

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        from skill_lsp.targets.agents.opencode.prompt import as_command, as_tool_result

        return as_tool_result(skill) if arguments is None else as_command(skill, arguments)

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        super().respond(turn, entries)
        if turn.skills and re.search(_INLINE_SHELL, turn.user_message):
            turn.notes.append(
                "The arguments have inline shell. OpenCode runs that too; skill-lsp never does."
            )


def _shared_roots(env: Environment) -> list[str]:
    if is_set(env, "OPENCODE_DISABLE_EXTERNAL_SKILLS"):
        return []
    if is_set(env, "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"):
        return [".agents/skills"]
    return list(_SHARED_ROOTS)


def _can_be_typed(name: str) -> bool:
    return bool(name) and " " not in name and "\n" not in name
