"""Pi, as observed. It needs only a description, and takes some plain Markdown files for skills."""

from skill_lsp.document.frontmatter.fences import Fences
from skill_lsp.document.yaml.dialects import js_yaml, npm_yaml
from skill_lsp.files.paths import name_of
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.pi.sources import (
    AGENTS_WALK,
    OWN_WALK,
    SETTINGS_FILE,
    USER_FOLDER,
    Source,
    read_json,
    sources_in,
)
from skill_lsp.targets.calling.expansion import trimmed
from skill_lsp.targets.calling.syntax import CommandSyntax
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, escaped_skill_element, fill
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.not_found import never_found
from skill_lsp.targets.discovery.parents import all_parents
from skill_lsp.targets.discovery.roots import Candidate, Root
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.checks import require_valid_default_name
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Quirks
from skill_lsp.targets.target import register
from skill_lsp.text.faults import FILE_START, Fault, FaultKind, Problem
from skill_lsp.text.javascript import SPACES, trim
from skill_lsp.text.wording import code

_PREFIX = "/skill:"
_WARNS = "load the skill with a warning"
_IGNORE_FILES = (".gitignore", ".ignore", ".fdignore")
_PREAMBLE = (
    "The following skills provide specialized instructions for specific tasks.\n"
    "Use the read tool to load a skill's file when the task matches its description.\n"
    "Resolve relative paths against the skill's directory (parent of SKILL.md). "
    "Use absolute paths in tool calls.\n\n<available_skills>\n"
)


@register
class Pi(Agent):
    id = "pi"
    title = "Pi"
    release = "1.12.0"
    basis = "observed"

    locations = Locations(
        project_roots={".pi/skills": OWN_WALK, ".agents/skills": AGENTS_WALK},
        user_roots={f"{USER_FOLDER}/skills": OWN_WALK, ".agents/skills": AGENTS_WALK},
        walk=OWN_WALK,
        own_folders=(".pi",),
        relocations={USER_FOLDER: "PI_CODING_AGENT_DIR"},
    )
    parsing = Parsing(
        needs_utf8=False,
        # It skips one character after the opening dashes, whatever that is.
        fences=Fences(r"\ufeff?---(?:\r\n|[\s\S])", r"(?:\r\n?|\n)---"),
        dialect=npm_yaml.NPM_YAML,
        typing=npm_yaml.typed,
    )
    quirks = {"name": Quirks(outcome=_WARNS)}
    commands = CommandSyntax(sigil="/")

    def _sources(self, env: Environment) -> list[Source]:
        return env.derived(self._find_sources)

    def _find_sources(self, env: Environment) -> list[Source]:
        """Highest rank first: the project's, the user's, and then those of packages."""
        folders = [f"{env.project}/.pi"]
        parents = [folder for folder in all_parents(env) if folder != env.home]
        sources = list(sources_in(env, "project", folders[0], parents))
        if env.home and (users := self.user_path(env, USER_FOLDER)):
            folders.append(users)
            sources += sources_in(env, "user", users, [env.home])
        files = [f"{folder}/{SETTINGS_FILE}" for folder in folders]
        if any(read_json(env, file).get("packages") for file in files):
            from skill_lsp.targets.agents.pi.packages import package_sources

            sources += package_sources(env, files)
        return sources

    def roots(self, env: Environment) -> list[Root]:
        return list(dict.fromkeys(source.root for source in self._sources(env)))

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        return super().why_not_found(candidate, env) or _ignored(candidate, env)

    def cost_of(self, fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
        if fault.field == "name" and fault.kind == FaultKind.WRONG_TYPE:
            return Cost("alters", _named_after_folder(skill))
        return Cost("alters", _WARNS) if fault.kind == FaultKind.FIELD_TOO_LONG else usual

    def identify(self, skill: ParsedSkill) -> None:
        skill.name = _text(skill, "name") or name_of(skill.candidate.folder)
        skill.description = _text(skill, "description")
        if skill.fields.get("name") or skill.faults_in("name") or skill.is_rejected:
            return
        if skill.candidate.is_flat:
            fault = FaultKind.MISSING_FIELD.at(FILE_START, "`name` is missing", "Add it.")
            skill.report(fault.costing("alters", _named_after_folder(skill)).in_field("name"))
        else:
            require_valid_default_name(skill)

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        sources = {source.root: source for source in reversed(self._sources(env))}
        for entry in active(entries):
            source = sources.get(entry.candidate.root)
            if source and (file := source.switched_off_in(entry.path, env)):
                entry.deactivate("disabled", f"Switched off by `skills` in `{env.short_path(file)}`")
        super().arrange(entries, env)

    def give_commands(self, entries: list[Entry]) -> None:
        for entry in active(entries):
            if " " in entry.name:
                entry.reason = "A command ends at the first space, and the name has one"
            else:
                entry.command = _PREFIX + entry.name

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        lines = (
            ListingLine(entry, escaped_skill_element(entry.name, entry.description, entry.path))
            for entry in active(entries)
            if entry.is_model_invocable
        )
        return fill(lines)._replace(preamble=_PREAMBLE, closing="\n</available_skills>")

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        text, candidate = skill.document.text, skill.candidate
        if arguments is None:
            # The model reads the file with its ordinary tool.
            return [Segment(text)]
        opening = (
            f'<skill name="{skill.name}" location="{candidate.path}">\n'
            f"References are relative to {candidate.folder}.\n\n"
        )
        body = trimmed(text, skill.body, SPACES).of(text).replace("\r\n", "\n").replace("\r", "\n")
        segments = [Segment(opening, "added"), Segment(body), Segment("\n</skill>", "added")]
        if arguments:
            segments += [Segment("\n\n", "added"), Segment(arguments, "argument")]
        return segments

    def find_called(self, turn: Turn, entries: list[Entry]) -> tuple[Entry, str] | None:
        """Only a space ends the command. A line break does not."""
        command, _, arguments = turn.message.partition(" ")
        if not command.startswith("/"):
            return None
        for entry in active(entries):
            if entry.command == command:
                return entry, trim(arguments)
        name = command.removeprefix(_PREFIX)
        turn.fail_unknown(f"/{name}" if any(entry.name == name for entry in entries) else command, entries)
        return None


def _text(skill: ParsedSkill, key: str) -> str:
    """Its parser gives a last block its line break, as js-yaml does."""
    return js_yaml.text_of(skill.header, key) if skill.header and key in skill.fields else ""


def _named_after_folder(skill: ParsedSkill) -> str:
    return f"call the skill {code(name_of(skill.candidate.folder))}, after its folder"


def _ignored(candidate: Candidate, env: Environment) -> Problem | None:
    """Only the ignore files in the root and below it count, whether or not there is a repository."""
    parts = () if candidate.root.only else candidate.parts
    folders = ["".join(f"{part}/" for part in parts[:depth]) for depth in range(len(parts))]
    files = tuple(
        folder + name
        for folder in folders
        for name in _IGNORE_FILES
        if env.disk.listing(f"{candidate.root.path}/{folder}".removesuffix("/")).has(name)
    )
    if not files:
        return None
    from skill_lsp.targets.agents.pi.patterns import ignoring_file

    file = ignoring_file(candidate, files, env)
    if file is None:
        return None
    where = code(env.short_path(f"{candidate.root.path}/{file}"))
    remedy = "To keep the skill out of git alone, move the pattern to a `.gitignore` above the skills folder."
    return never_found(f"A pattern in {where} matches the skill", remedy)
