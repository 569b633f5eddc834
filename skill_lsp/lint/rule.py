"""What a rule is. A check yields problems, and the runner gives them the rule's id and severity."""

import sys
from collections.abc import Callable, Iterable

from skill_lsp.document.source import Document
from skill_lsp.lint.example import Example
from skill_lsp.lint.resource_kinds import ResourceKind
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.references.scope import NameScope
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.schema import ValueKind
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.cues import CuedPattern
from skill_lsp.text.faults import FaultKind, Problem
from skill_lsp.text.records import NamedTuple

# The patterns that a check searches with. Each of its findings must come from a match of one, because it is
# not run on a file that has none of their cues. This only saves time: a check with no needs always runs.
Needs = tuple[CuedPattern, ...]


class Subject(NamedTuple):
    """A file under examination."""

    file: SkillFile
    document: Document
    # One for each target that finds the file.
    skills: list[Skill]

    @property
    def as_resource(self) -> "Resource":
        return Resource(self.document, self.file.path, "skill", self)

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores a file. In a skill that is itself ignored, no file counts as such."""
        disk, project = self.skills[0].env.disk, self.file.context.project
        return disk.git.is_ignored(disk.real(path), project) and not disk.git.is_ignored(
            self.file.real, project
        )


class Resource(NamedTuple):
    """One of a skill's text files, which may be the skill's own."""

    document: Document
    path: str
    kind: ResourceKind
    owner: Subject


class Referrer(NamedTuple):
    """A skill or a subagent, and what the names in it can stand for."""

    document: Document
    scope: NameScope
    # None for a subagent.
    skill: Skill | None = None


class FileCheck(NamedTuple):
    """Runs once for a file, whatever its targets."""

    run: Callable[[Subject], Iterable[Problem]]
    needs: Needs = ()


class ResourceCheck(NamedTuple):
    """Runs once for each of a skill's files of these kinds, and its problems are in that file.

    It is not given binary files, and no file is read unless some check takes its kind.
    """

    run: Callable[[Resource], Iterable[Problem]]
    kinds: tuple[ResourceKind, ...]
    needs: Needs = ()


class SkillCheck(NamedTuple):
    """Runs once for each target that loads the file."""

    run: Callable[[Skill], Iterable[Problem]]
    needs: Needs = ()
    # The check runs only for the targets that pass this test.
    applies_to: Callable[[Target], object] = lambda _: True
    # The part of its work that is the same for all targets, which it gets from `Document.derived`. In a file
    # that has its cues, this is done first, and if it finds nothing the check is run for no target.
    starts_from: Callable[[Document], object] | None = None


class UnknownKeysCheck(NamedTuple):
    """Runs for each target that does not read some key of the frontmatter."""

    run: Callable[[Skill], Iterable[Problem]]


class ValueCheck(NamedTuple):
    """Runs for each value that a target keeps, and whose field has this syntax, or `needs` other fields."""

    run: Callable[[Skill, FieldValue], Iterable[Problem]]
    syntax: ValueKind


class NameCheck(NamedTuple):
    """Runs for each subagent's file, and for each skill of a chosen target that has subagents."""

    run: Callable[[Referrer], Iterable[Problem]]


class CatalogCheck(NamedTuple):
    """Runs once for all the skills that an agent sees together, and says which has each problem."""

    run: Callable[[Catalog], Iterable[tuple[Entry, Problem]]]
    # If not, it is about the listing, and skips libraries and packages that cannot be what overfills it.
    compares_skills: bool = False


class Rule(NamedTuple):
    id: str
    # A line that sums it up, a blank line, and the rest.
    manual: str
    example: Example
    check: (
        FileCheck
        | ResourceCheck
        | SkillCheck
        | UnknownKeysCheck
        | ValueCheck
        | NameCheck
        | CatalogCheck
        | None
    ) = None
    # The faults that are found elsewhere, as in loading, and reported under this rule.
    reports: FaultKind | None = None
    is_opt_in: bool = False
    # It warns of risky or unchecked content, so a comment silences it only by naming it.
    is_about_risk: bool = False
    # Beside a check of another kind. Only checks of values also run on the hooks in a plugin's JSON files.
    value_check: ValueCheck | None = None


# The rules that have been imported so far, and the module of each.
REGISTERED: dict[str, Rule] = {}
MODULES: dict[str, str] = {}


def register(rule: Rule) -> None:
    """Call it at the top level of a module in `rules/` or `manuals/`, and run tools/generate_docs.py."""
    if REGISTERED.setdefault(rule.id, rule) is not rule:
        raise ValueError(f"Two rules are called {rule.id}.")
    # The caller's module.
    MODULES[rule.id] = sys._getframe(1).f_globals["__name__"]
