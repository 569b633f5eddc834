"""A program that finds and accepts skills. It is data, plus a method only where it really differs."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.files.globs import glob_matcher
from skill_lsp.files.paths import is_within, joined
from skill_lsp.targets.calling.syntax import CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.turn import ActiveSkill, Segment, Turn
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.catalog.precedence import first_wins
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import Candidate, Root, overlooked_by_walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Field, Violation, root_field
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.cues import CuedPattern


class RefusedText(NamedTuple):
    what: str
    # Matched against the file in lower case.
    pattern: CuedPattern
    # It is matched against each line by itself.
    is_one_line: bool = False


class Target:
    """An installer or an upload service subclasses this. A program that runs skills subclasses `Agent`."""

    id: str
    title: str
    release: str
    basis: Literal["observed", "source", "docs"]
    is_specification = False
    # False where so little is documented that no problem is sure enough to be an error.
    is_certain = True

    locations = Locations()
    parsing = Parsing()
    # What it costs if `name` is not the folder's name. None if the two may differ.
    name_folder_mismatch: Violation | None = None
    commands = CommandSyntax()
    prompt = PromptSyntax()
    # Text that the target refuses to install.
    refused_content: tuple[RefusedText, ...] = ()

    @property
    def placeholders(self) -> Mapping[str, str]:
        return self.prompt.placeholders

    @property
    def variables(self) -> Mapping[str, str]:
        return self.prompt.variables

    @property
    def first_index(self) -> int:
        return self.prompt.first_index

    @property
    def escape(self) -> str | None:
        return self.prompt.escape

    @property
    def default_shell(self) -> str | None:
        return self.prompt.default_shell

    @property
    def blanks_missing_arguments(self) -> bool:
        return self.prompt.blanks_missing_arguments

    @property
    def folder_variables(self) -> tuple[str, ...]:
        return self.prompt.folder_variables

    @property
    def sigil(self) -> str | None:
        return self.commands.sigil

    @cached_property
    def schema(self) -> Field:
        return root_field(f"{self.id}.json")

    @property
    def loads_material(self) -> bool:
        """Whether a `SKILL.md` among another skill's templates or examples is taken for a skill."""
        return (
            self.locations.walk.inside_skills
            and self.locations.walk.max_depth > 1
            and not self.is_specification
        )

    @property
    def commands_are_opt_in(self) -> bool:
        """Whether a skill has a command only if it sets `user-invocable`."""
        switch = self.schema.properties.get("user-invocable")
        return switch is not None and switch.get("default") is False

    def user_path(self, env: Environment, relative: str) -> str | None:
        if env.home is None:
            return None
        for folder, variable in self.locations.relocations.items():
            if env.variables.get(variable) and (not folder or is_within(relative, folder)):
                moved = joined(env.project, env.variables[variable], may_be_remote=True)
                return joined(moved, relative[len(folder) :].lstrip("/"))
        return f"{env.home}/{relative}"

    def roots(self, env: Environment) -> list[Root]:
        """Every root, whether or not it exists, highest rank first."""
        return self.roots_in_project(env) + self.roots_of_user(env)

    def roots_in_project(self, env: Environment) -> list[Root]:
        folders = env.ancestors() if self.locations.searches_parents else [env.project]
        return [
            Root(f"{folder}/{relative}", "project", walk)
            for folder in folders
            for relative, walk in self.locations.project_roots.items()
        ]

    def roots_of_user(self, env: Environment) -> list[Root]:
        paths = [
            (self.user_path(env, relative), walk) for relative, walk in self.locations.user_roots.items()
        ]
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

    def parsing_for(self, candidate: Candidate, document: Document) -> Parsing:
        """`parsing`, unless the target reads this kind of file in another way."""
        return self.parsing

    def cost_of(self, fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
        """What a fault in one of the skill's fields costs. `usual` is what the schema says."""
        return usual

    def identify(self, skill: ParsedSkill) -> None:
        """Settle the name and description, and add any problem that the schema cannot state."""
        skill.name = skill.fields.get("name") or skill.candidate.default_name
        skill.description = skill.fields.get("description", "")

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        """Settle what is shadowed or disabled, and give out any commands."""
        first_wins(entries, env)

    def settings_file(self, path: str, env: Environment) -> dict[str, Any]:
        """What the agent takes from one of its own settings files."""
        return env.config(path)

    def paths_matcher(self, patterns: Sequence[str]) -> Callable[[str], bool]:
        """A test of a path, relative to the project, against the globs in `paths`."""
        return glob_matcher(patterns)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        """What the model is told of the skills."""
        return ModelListing([], note=f"{self.title} has no model to list skills for.")

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        """The placeholders and inline shell in the body, in order."""
        return []

    def body_folders(self, skill: ParsedSkill) -> dict[str, str]:
        """The variables in the body that stand for a folder which is known before any turn."""
        return dict.fromkeys(self.prompt.folder_variables, skill.candidate.folder)

    def hook_folders(self, skill: ParsedSkill) -> dict[str, str]:
        """The same for a hook's command. The key "" is the folder that it runs in."""
        return {}

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        """The text that the model gets for the skill."""
        return []

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        """Activate the skills that the turn's message calls for."""
        turn.fail(f"{self.title} does not run skills.")

    def equip(self, turn: Turn, entry: Entry, active: ActiveSkill) -> None:
        """Add to the turn what a skill brings however it was activated, such as hooks."""
