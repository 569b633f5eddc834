"""The model of an agent's loader. An agent is data, plus a method only where it really differs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from skill_lsp.document.frontmatter.fences import OWN_LINES, Fences
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import YAML_1_2, Dialect
from skill_lsp.document.yaml.header import Header
from skill_lsp.files.globs import glob_matcher
from skill_lsp.files.paths import is_within, joined
from skill_lsp.targets.calling.expansion import trimmed
from skill_lsp.targets.calling.turn import ActiveSkill, Segment, Turn, slash_command
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ModelListing, fill, plain_line
from skill_lsp.targets.catalog.precedence import first_wins, lose_to_builtin
from skill_lsp.targets.discovery.roots import Candidate, Root, Walk, overlooked_by_walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.schema import Field, root_field
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Excerpt
from skill_lsp.text.faults import FaultKind, Problem

# A second try at frontmatter that failed: rewritten text, fields found some other way, or nothing.
Repair = Callable[[Document, Excerpt], Excerpt | Header | None]


class RefusedText(NamedTuple):
    what: str
    pattern: str
    # Lower-case text, one of which is in every match, so that the pattern is tried only near it.
    cues: tuple[str, ...]


class Target:
    id: str
    title: str
    release: str
    basis: Literal["observed", "source", "docs"]
    is_specification = False
    # False where so little is documented that no problem is sure enough to be an error.
    is_certain = True

    # Finding. Roots are relative to the project or the home folder, highest rank first.
    project_roots: Mapping[str, Walk] = {}
    user_roots: Mapping[str, Walk] = {}
    searches_parents = False
    # The walk of the agent's main root, which also serves for --skills-dir.
    walk = Walk()
    # The agent owns the roots in these folders, and a project that has one of them uses the agent.
    own_folders: tuple[str, ...] = ()
    # Folders in the home folder ("" is the home folder itself), and the variables that move them.
    relocations: Mapping[str, str] = {}
    # Files that make their folder a plugin of this agent.
    manifests: tuple[str, ...] = ()
    # Files in a skill's folder that the agent reads with it.
    companions: tuple[str, ...] = ()

    # Loading.
    max_file_bytes: int | None = None
    needs_utf8 = True
    fences: Fences = OWN_LINES
    needs_header = True
    dialect: Dialect = YAML_1_2
    repair: Repair | None = None
    # The rules whose problems in a field set off the repair, as invalid YAML does.
    repaired_faults: tuple[FaultKind, ...] = ()
    # If not, frontmatter that cannot be read counts as no fields.
    needs_valid_yaml = True
    needs_map = True
    typing: scalars.Typing = staticmethod(scalars.CORE)
    coercions: tuple[scalars.Coercion, ...] = ()

    # Calling.
    builtins: frozenset[str] = frozenset()
    # What comes before a skill's name to call it, if anything can.
    sigil: str | None = "/"
    # Each form of placeholder, as completion offers it, with its help.
    placeholders: Mapping[str, str] = {}
    # What keeps a placeholder as text when it is put before it, if anything does.
    escape: str | None = None
    # Whether `$7` with no such argument becomes empty, and does not stay as written.
    blanks_missing_arguments = False
    # The number of the first argument.
    first_index = 0
    # The names that `${...}` takes, with their help.
    variables: Mapping[str, str] = {}
    # The variables that stand for the skill's own folder.
    folder_variables: tuple[str, ...] = ()
    # The program for inline shell where the skill names none, if the agent has inline shell.
    default_shell: str | None = None
    # What stands in for inline shell that prints nothing.
    empty_shell_output = ""
    # Text that the agent refuses to install.
    refused_content: tuple[RefusedText, ...] = ()

    @cached_property
    def schema(self) -> Field:
        return root_field(f"{self.id}.json")

    @property
    def loads_material(self) -> bool:
        """Whether a `SKILL.md` among another skill's templates or examples is taken for a skill."""
        return self.walk.inside_skills and self.walk.max_depth > 1 and not self.is_specification

    @property
    def commands_are_opt_in(self) -> bool:
        """Whether a skill has a command only if it sets `user-invocable`."""
        switch = self.schema.properties.get("user-invocable")
        return switch is not None and switch.get("default") is False

    def owns(self, relative_root: str) -> bool:
        return any(is_within(relative_root, folder) for folder in self.own_folders)

    def user_path(self, env: Environment, relative: str) -> str | None:
        if env.home is None:
            return None
        for folder, variable in self.relocations.items():
            if env.variables.get(variable) and (not folder or is_within(relative, folder)):
                moved = joined(env.project, env.variables[variable], may_be_remote=True)
                return joined(moved, relative[len(folder) :].lstrip("/"))
        return f"{env.home}/{relative}"

    def roots(self, env: Environment) -> list[Root]:
        """Every root, whether or not it exists, highest rank first."""
        return self.roots_in_project(env) + self.roots_of_user(env)

    def roots_in_project(self, env: Environment) -> list[Root]:
        folders = env.ancestors() if self.searches_parents else [env.project]
        return [
            Root(f"{folder}/{relative}", "project", walk)
            for folder in folders
            for relative, walk in self.project_roots.items()
        ]

    def roots_of_user(self, env: Environment) -> list[Root]:
        paths = [(self.user_path(env, relative), walk) for relative, walk in self.user_roots.items()]
        return [Root(path, "user", walk) for path, walk in paths if path is not None]

    def plugin_roots(self, folder: str, env: Environment) -> list[Root]:
        """The roots of the plugin in `folder`, which has one of `manifests`; none if it is another's."""
        return []

    def overlooks(self, candidate: Candidate, env: Environment) -> Problem | None:
        return overlooked_by_walk(candidate, env.disk)

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        """One root's files, which come sorted by path, with the winner of any clash first."""
        return candidates

    def reread(self, document: Document) -> Document:
        """The file as this agent decodes it, if that is not as UTF-8."""
        return document

    def requires_header(self, skill: Skill) -> bool:
        return self.needs_header

    def identify(self, skill: Skill) -> None:
        """Settle the name and description, and add any problem that the schema cannot state."""
        skill.name = skill.fields.get("name") or skill.candidate.default_name
        skill.description = skill.fields.get("description", "")

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        """Settle what is shadowed or disabled, and give out the commands."""
        first_wins(entries, env)
        self.give_commands(entries)

    def give_commands(self, entries: list[Entry]) -> None:
        for entry in active(entries):
            if self.sigil is None or not entry.is_user_invocable:
                continue
            if entry.name in self.builtins:
                lose_to_builtin(entry, self.sigil + entry.name)
            else:
                entry.command = self.sigil + entry.name

    def settings_file(self, path: str, env: Environment) -> dict[str, Any]:
        """What the agent takes from one of its own settings files."""
        return env.config(path)

    def paths_matcher(self, patterns: Sequence[str]) -> Callable[[str], bool]:
        """A test of a path, relative to the project, against the globs in `paths`."""
        return glob_matcher(patterns)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        return fill(plain_line(entry) for entry in active(entries) if entry.is_model_invocable)

    def tokens(self, skill: Skill) -> list[Token]:
        """The placeholders and inline shell in the body, in order."""
        return []

    def body_folders(self, skill: Skill) -> dict[str, str]:
        """The variables in the body that stand for a folder which is known before any turn."""
        return dict.fromkeys(self.folder_variables, skill.candidate.folder)

    def hook_folders(self, skill: Skill) -> dict[str, str]:
        """The same for a hook's command. The key "" is the folder that it runs in."""
        return {}

    def expand(self, skill: Skill, arguments: str | None) -> list[Segment]:
        """The text that the model gets for the skill."""
        text = skill.document.text
        return [Segment(trimmed(text, skill.body).of(text))]

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        """Activate the skills that the turn's message calls for."""
        if called := self.find_called(turn, entries):
            entry, arguments = called
            turn.activate(entry, "command", arguments)
            turn.user_message = arguments

    def equip(self, turn: Turn, entry: Entry, active: ActiveSkill) -> None:
        """Add to the turn what a skill brings however it was activated, such as hooks."""

    def find_called(self, turn: Turn, entries: list[Entry]) -> tuple[Entry, str] | None:
        """The entry whose command opens the message, and its arguments. An unknown command fails the turn."""
        typed = slash_command(turn.message)
        if typed is None:
            return None
        command = self.canonical(typed[0])
        for entry in active(entries):
            commands = [entry.command, *entry.aliases] if entry.condition is None else []
            if any(known is not None and self.canonical(known) == command for known in commands):
                return entry, typed[1]
        if any(self.canonical(f"/{builtin}") == command for builtin in self.builtins):
            turn.fail(f"`{typed[0]}` is a built-in command of {self.title}, so it calls no skill.")
        else:
            turn.fail_unknown(typed[0], entries)
        return None

    def canonical(self, command: str) -> str:
        """The same for all spellings that the agent takes for one command."""
        return command
