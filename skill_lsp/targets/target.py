"""A program that finds and accepts skills. It is data, plus a method only where it really differs."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeVar

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.files.disk import Disk
from skill_lsp.targets.calling.attachments import Attachments
from skill_lsp.targets.calling.delegation import Delegation
from skill_lsp.targets.calling.hooks import Hooks
from skill_lsp.targets.calling.inline_shell import InlineShell
from skill_lsp.targets.calling.syntax import CommandSyntax, PromptSyntax
from skill_lsp.targets.calling.tools import Tools
from skill_lsp.targets.calling.turn import ActiveSkill, Segment, Turn
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.catalog.precedence import first_wins, folded
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.not_found import missed_by_walk
from skill_lsp.targets.discovery.roots import Candidate, Plugin, Root
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.naming import Naming
from skill_lsp.targets.schema import Field, QuirksByField, Violation, read_schema
from skill_lsp.text.cues import CuedPattern
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.records import NamedTuple

if TYPE_CHECKING:
    from skill_lsp.targets.plugins.format import PluginFormat

_Kind = TypeVar("_Kind", bound="type[Target]")


class Consequence(NamedTuple):
    """A clause such as "Codex will skip this skill". Those with the same predicate are merged."""

    subject: str
    predicate: str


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
    # False where so little is documented that no problem is sure enough to be an error.
    is_certain = True
    # So many people install skills with it that it judges every published library, chosen or not.
    judges_libraries = False

    # Discovery.
    locations = Locations()
    # The skill is shipped as its folder alone, without the skills beside it.
    takes_folder_alone = False
    # The names of the settings files that it must be able to parse, or it does not start.
    vital_settings: tuple[str, ...] = ()

    # Loading.
    parsing = Parsing()
    quirks: QuirksByField = {}
    # What it costs if `name` is not the folder's name. None if the two may differ.
    name_folder_mismatch: Violation | None = None
    # Any key may be used under `metadata`, even one that is also a top-level field.
    allows_any_metadata = False
    # For fields that it ignores, how to get the same effect. Each completes "For TITLE, ...".
    own_ways: Mapping[str, str] = {}
    # Text that the target refuses to install.
    refused_content: tuple[RefusedText, ...] = ()

    # Calling. The defaults are those of a target that runs no skills.
    # Fields that say when to use a skill, in place of its description.
    trigger_fields: tuple[str, ...] = ()
    commands = CommandSyntax()
    prompt = PromptSyntax()
    tools = Tools()
    hooks = Hooks()
    naming = Naming()

    @cached_property
    def schema(self) -> Field:
        file_name = f"{self.id}.json"
        return Field(read_schema(file_name), file_name, self.quirks)

    def known_names(self, field: Field) -> tuple[str, ...]:
        """The tools or events that one of its fields can name."""
        if field.syntax == "events":
            return self.hooks.events
        return self.tools.names if field.syntax in ("tools", "matcher") else ()

    # Wording.

    @property
    def label(self) -> str:
        """The title as a heading."""
        return self.title

    @property
    def short_title(self) -> str:
        """For the middle of a message."""
        return self.title

    def consequence(self, problem: Problem, *, is_guessed: bool, is_alone: bool) -> Consequence | None:
        """`is_alone` is false if other targets have the same finding."""
        verb = "would" if is_guessed else "will" if self.is_certain else "may"
        return Consequence(self.title, f"{verb} {problem.outcome}")

    # Discovery.

    def audience(self, all_targets: "Sequence[Target]") -> "Sequence[Target]":
        """The targets that may receive a skill which is written for this one."""
        return (self,)

    @property
    def loads_nested_examples(self) -> bool:
        """Whether a `SKILL.md` among another skill's templates or examples is taken for a skill."""
        walk = self.locations.walk
        return walk.inside_skills and walk.max_depth > 1

    def user_path(self, env: Environment, relative: str) -> str | None:
        return env.user_path(relative, self.locations.relocations)

    def roots(self, env: Environment) -> list[Root]:
        """Every root, whether or not it exists, highest rank first."""
        return self.roots_in_project(env) + self.roots_of_user(env)

    def roots_in_project(self, env: Environment) -> list[Root]:
        return [
            Root(f"{folder}/{relative}", "project", walk)
            for folder in self.project_folders(env)
            for relative, walk in self.locations.project_roots.items()
        ]

    def project_folders(self, env: Environment) -> list[str]:
        """Those that may have the project roots, nearest first."""
        return [env.project]

    def roots_of_user(self, env: Environment) -> list[Root]:
        paths = [
            (self.user_path(env, relative), walk) for relative, walk in self.locations.user_roots.items()
        ]
        return [Root(path, "user", walk) for path, walk in paths if path is not None]

    @cached_property
    def plugin_format(self) -> "PluginFormat":
        """How it installs plugins. Only a target with `manifests` has one, imported when it is needed."""
        raise NotImplementedError

    def why_link_is_dropped(self, link: str, plugin: Plugin, disk: Disk) -> str | None:
        """What is said of a link in a plugin, after its name, if the installed copy will lack it."""
        return None

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        return missed_by_walk(candidate, env.disk)

    def in_rank_order(self, candidates: list[Candidate]) -> list[Candidate]:
        """One root's files, which come sorted by path, with the winner of any clash first.

        It may be given only some of them, and must then put those in the same order.
        """
        return candidates

    # Loading.

    def in_own_encoding(self, document: Document) -> Document:
        """The file as this agent decodes it, if that is not as UTF-8."""
        return document

    def parsing_for(self, candidate: Candidate, document: Document) -> Parsing:
        """`parsing`, unless the target reads this kind of file in another way."""
        return self.parsing

    def cost_of(self, fault: Fault, usual: Cost, skill: ParsedSkill) -> Cost:
        """What a fault in one of the skill's fields costs. `usual` is what the schema says."""
        return usual

    def identify(self, skill: ParsedSkill) -> None:
        """Set the name and description, and add any problem that the schema cannot state."""
        skill.name = skill.fields.get("name") or skill.candidate.default_name
        skill.description = skill.fields.get("description", "")

    def cost_of_unsupported(self, outcome: str, *, is_asked_for: bool) -> Cost | None:
        """What it costs to use another agent's syntax in the body. None if that is not worth a finding."""
        return Cost("alters", outcome)

    def fields_for_new_skill(self) -> dict[str, str]:
        """What a skill needs, as YAML, besides a name and a description."""
        return {}

    # The catalog.

    def clash_keys(self, entry: Entry, env: Environment) -> set[Hashable]:
        """Two skills can affect each other in `arrange` only if they share one of these keys.

        That lets a few skills be arranged without the rest. A key too many costs only time.
        """
        return {folded(name) for name in (entry.summary.name, *entry.summary.other_names)}

    def file_allowance(self, env: Environment) -> int | None:
        """It stops after this many files of a root, if nothing stops it sooner. None if it does not count."""
        return None

    def in_counting_order(self, candidates: list[Candidate], env: Environment) -> Iterable[Candidate]:
        """Those that count against `file_allowance`. They come highest rank first."""
        return candidates

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        """Decide what is shadowed or disabled, and give out any commands."""
        first_wins(entries, env)

    def paths_matcher(self, patterns: Sequence[str]) -> Callable[[str], bool]:
        """A test of a path, relative to the project, against the globs in `paths`."""
        from skill_lsp.files.globs import glob_matcher

        return glob_matcher(patterns)

    def listing(self, entries: list[Entry], env: Environment) -> ModelListing:
        """What the model is told of the skills."""
        return ModelListing([], note=f"{self.title} has no model to list skills for.")

    # Calling.

    def may_have_command(self, skill: ParsedSkill) -> bool:
        """False if its fields leave no way to call it with arguments."""
        return True

    def lacks_trigger(self, skill: ParsedSkill) -> Fault | None:
        """For an agent in which a skill must ask to be used: the fault of one that asks in no way."""
        return None

    def required_arguments(self, skill: ParsedSkill) -> str | None:
        """Sample arguments, if the skill takes only a fixed form and not any words."""
        return None

    def argument_names(self, skill: ParsedSkill) -> list[str]:
        """The names that the skill declares for its arguments, one for each position."""
        return [item.text for item in skill.items("arguments")]

    def tokens(self, skill: ParsedSkill) -> list[Token]:
        """The placeholders and inline shell in the body, in order."""
        return []

    def inline_shell(self) -> InlineShell:
        """Asked only for a skill that has some, since an answer may import the shell parser."""
        return InlineShell()

    @cached_property
    def delegation(self) -> Delegation | None:
        """None unless a skill can hand work to a subagent."""
        return None

    def attachments(self) -> Attachments | None:
        """None if `@` attaches nothing."""
        return None

    def bring_in(self, turn: Turn, entries: list[Entry]) -> None:
        """Add what comes along with the message, and with the skill that is active."""

    def words_brought_in(self, skill: ParsedSkill, arguments: str) -> list[str]:
        """Any other skill that a call of this one can bring in has one of these in its path or header."""
        return []

    def variables_in(self, skill: ParsedSkill) -> list[str]:
        """Those of `prompt.variables` that have a value in this skill's body."""
        return list(self.prompt.variables)

    def body_folders(self, skill: ParsedSkill) -> dict[str, str]:
        """The variables in the body that stand for a folder which is known before any turn."""
        return dict.fromkeys(self.prompt.folder_variables, skill.candidate.folder)

    def expand(self, skill: ParsedSkill, arguments: str | None) -> list[Segment]:
        """The text that the model gets for the skill."""
        return []

    def respond(self, turn: Turn, entries: list[Entry]) -> None:
        """Activate the skills that the turn's message calls for."""
        turn.fail(f"{self.title} does not run skills.")

    def on_activation(self, turn: Turn, entry: Entry, active: ActiveSkill) -> None:
        """Add a skill's other effects to the turn, such as its hooks, however it was activated."""


REGISTERED: list[type[Target]] = []


def register(kind: _Kind) -> _Kind:
    """`agents/__init__.py` imports every module that uses this."""
    REGISTERED.append(kind)
    return kind
