"""How a skill or a subagent hands work to another by name: forks, preloaded skills and calls."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, Protocol

from skill_lsp.document.source import Document
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import Plugin
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.parsed_skill import Item, ParsedSkill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START
from skill_lsp.text.records import NamedTuple

# What a skill's name is used for. call: by the model. allow, deny: in a tool rule.
Use = Literal["preload", "call", "allow", "deny"]


class SubagentFile(NamedTuple):
    path: str
    plugin: Plugin | None = None
    # What its name starts with.
    prefix: str = ""


class Subagent(NamedTuple):
    name: str
    description: str
    # None if it is built in.
    file: SubagentFile | None = None
    name_span: Span = FILE_START
    preloads: tuple[str, ...] = ()
    # The only tools that it has, if it lists them.
    tools: frozenset[str] | None = None
    withheld: frozenset[str] = frozenset()
    # Why the agent does not load it. It completes a sentence that starts with the file's name.
    flaw: str | None = None


class NamedSkill(NamedTuple):
    """A skill's name where it is written."""

    name: str
    span: Span
    use: Use
    # In a rule, it also stands for any name that starts with it.
    is_prefix: bool = False
    # It is in a sentence, from which the model can work out a name that is not exact.
    is_in_words: bool = False


class Delegation(Protocol):
    """The behaviour of an agent that has subagents, and a tool with which its model calls skills."""

    # Where a fork runs if it names no subagent that exists.
    default_subagent: Subagent
    # The frontmatter field that names a fork's subagent, and the subagent's field that lists skills.
    subagent_field: str
    preload_field: str
    # The tool that calls a skill, and the parameter by which another tool names the subagent to start.
    skill_tool: str
    subagent_parameter: str
    built_in_skills: Collection[str]

    def subagent_files(self, env: Environment, plugins: Iterable[Plugin]) -> list[SubagentFile]:
        """Highest rank first."""

    def subagents(self, env: Environment, plugins: Iterable[Plugin], word: str = "") -> list[Subagent]:
        """Highest rank first. With a `word`, those that cannot have that name may be left out."""

    def is_fork(self, skill: ParsedSkill) -> bool: ...

    def subagent_named_by(self, skill: ParsedSkill) -> Item | None:
        """The name of the subagent that a fork asks for."""

    def subagents_started(self, skill: ParsedSkill) -> list[Item]:
        """The names that its body passes to the tool that starts a subagent."""

    def why_lacks(self, subagent: Subagent | None, tool: str) -> str | None:
        """Why a fork does not have a tool, as a sentence. The subagent is None if it is not known."""

    def tools_wanted(self, skill: ParsedSkill) -> list[Item]:
        """The tools that its frontmatter grants to the model."""

    def in_skill(self, skill: ParsedSkill) -> list[NamedSkill]:
        """The skills that its frontmatter names."""

    def in_subagent(self, document: Document) -> list[NamedSkill]: ...

    def full_name(self, entry: Entry) -> str:
        """The name that works for every use."""

    def find(self, name: str, use: Use, entries: Sequence[Entry], env: Environment) -> Entry | None:
        """The skill that has this name, even if it is closed to this use."""

    def why_closed(self, entry: Entry, use: Use, env: Environment) -> tuple[str, str] | None:
        """Why the skill cannot be used in this way, to follow its name in a sentence, and the remedy."""

    def may_have_other_commands(self, env: Environment) -> bool:
        """Whether the project or plugin has files other than skills that can give it a command."""

    def expects_other_plugins(self, env: Environment, plugin: Plugin | None) -> bool:
        """Whether the project or plugin says that it relies on plugins from elsewhere."""


def loaded_subagent(name: str, subagents: Iterable[Subagent]) -> Subagent | None:
    return next((one for one in subagents if one.name == name and not one.flaw), None)


def last_part(name: str) -> str:
    """The name without a plugin's prefix."""
    return name.rpartition(":")[2]
