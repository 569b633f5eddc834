"""One skill tried by itself: what each target makes of it, and the turn that calls it."""

from typing import NamedTuple

from skill_lsp.document.argument_hint import read_hint
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import ARGUMENT_KINDS
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.masking import masked

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


class TargetResult(NamedTuple):
    """What one target makes of a file."""

    assignment: Assignment
    skill: Skill
    entry: Entry

    @property
    def command(self) -> str | None:
        """What calls the skill, even where the agent's menu does not show it."""
        return _command_of(self.entry)

    @property
    def caveats(self) -> list[str]:
        """Why the skill may not work as written, the most serious first."""
        losses = [
            f"{p.fault.cause}, so the agent will {p.outcome}"
            for p in self.skill.problems
            if p.effect == "loses"
        ]
        entry = self.entry
        reasons = [
            entry.reason,
            *losses,
            entry.condition,
            *(problem.fault.cause for problem in entry.problems),
        ]
        return list(dict.fromkeys(filter(None, reasons)))

    @property
    def ignored_fields(self) -> list[str]:
        ignored = [unknown.key.text for unknown in self.skill.unknown if not unknown.within]
        written, read = self.skill.document.frontmatter, self.skill.header
        # An agent that falls back on scanning lines never sees the keys that it does not look for.
        unseen = [key for key in written.entries if key not in read.entries] if written and read else []
        return ignored + unseen


class Preview(NamedTuple):
    arguments: str
    # What the user types, if the skill can be called by name.
    message: str | None
    turn: Turn
    segments: list[Segment]


class _OneSkillCatalog(Catalog):
    """Uses the skill that is already loaded, and not what is on disk."""

    def __init__(self, skill: Skill) -> None:
        super().__init__(skill.target, skill.env, Catalog.of_one(skill).entries)
        self._skill = skill

    def load(self, entry: Entry) -> Skill:
        return self._skill


def result_for(assignment: Assignment, document: Document, entry: Entry | None = None) -> TargetResult:
    """Without its `entry` in the skill set's catalog, the skill is treated as the only one."""
    skill = assignment.skill_set.load(assignment.candidate, document)
    return TargetResult(assignment, skill, entry or Catalog.of_one(skill).entries[0])


def assignments_for_all(
    workspace: Workspace, file: SkillFile, targets: list[Target] | None = None
) -> list[Assignment]:
    """A flat file has an assignment only with the targets that have such files."""
    return [
        assignment
        for target in targets or TARGETS.values()
        if (assignment := workspace.assignment_for(file, target))
    ]


def preview(skill: Skill, arguments: str | None = None) -> Preview:
    """Call the skill through the same code as `run`. With no `arguments`, samples are used."""
    catalog = _OneSkillCatalog(skill)
    entry = catalog.entries[0]
    arguments = sample_arguments(skill) if arguments is None else arguments
    command = _command_of(entry)
    message = command and f"{command} {arguments}".rstrip()
    # The preview shows what happens once the command is there.
    condition, entry.condition = entry.condition, None
    turn = catalog.run(message or "")
    if message is None:
        turn.notes = [f"{entry.reason}."] if entry.reason else []
        if entry.status != "rejected":
            turn.activate(entry, "model")
    turn.notes += [f"{condition}."] if condition else []
    return Preview(arguments, message, turn, turn.skills[0].segments if turn.skills else [])


def _command_of(entry: Entry) -> str | None:
    return entry.command or next(iter(entry.aliases), None)


def listing_line(skill: Skill) -> str | None:
    """The line by which the model would choose the skill."""
    return next((line.text for line in Catalog.of_one(skill).listing().lines), None)


def argument_labels(skill: Skill) -> list[str]:
    """A name for each position: those that are declared, or else the words of the hint."""
    if declared := skill.target.argument_names(skill):
        return declared
    hint = read_hint(skill.document.frontmatter)
    return hint.labels if hint else []


def sample_arguments(skill: Skill) -> str:
    if (required := skill.target.required_arguments(skill)) is not None:
        return required
    names = argument_labels(skill)
    used = [token for token in skill.tokens if token.kind in ARGUMENT_KINDS]
    positions = [
        position_of(token) - skill.target.prompt.first_index for token in used if token.kind == "index"
    ]
    wanted = max((position + 1 for position in positions if position < len(_ORDINALS)), default=0)
    samples = names + list(_ORDINALS[len(names) : wanted])
    if used and not samples:
        samples = list(_ORDINALS[:2])
    return masked(" ".join(samples))
