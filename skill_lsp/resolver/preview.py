"""One skill tried out: the turn that calls it, and its line in the model's listing."""

from copy import copy

from skill_lsp.document.argument_hint import read_hint
from skill_lsp.document.tokens import ARGUMENT_KINDS
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.inline_shell.in_turn import resolve_inline_shell
from skill_lsp.resolver.results import TargetResult
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.calling.turn import Segment, Turn
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.skill import Skill
from skill_lsp.text.masking import masked
from skill_lsp.text.records import NamedTuple

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


class Preview(NamedTuple):
    arguments: str
    # What the user types, if the skill can be called by name.
    message: str | None
    turn: Turn
    # Empty if the model would not get the skill.
    segments: list[Segment]


class _TrialCatalog(Catalog):
    """Uses the skill that is already loaded, and has its command even where that waits on a condition."""

    def __init__(self, result: TargetResult, arguments: str) -> None:
        self.own = copy(result.entry)
        self.own.condition = None
        entries = [self.own if entry is result.entry else entry for entry in result.catalog.entries]
        present = {entry.candidate.real for entry in entries}
        entries += [entry for entry in result.brought_in(arguments) if entry.candidate.real not in present]
        super().__init__(result.target, result.catalog.env, entries)
        self._skill = result.skill

    def load(self, entry: Entry) -> Skill:
        return self._skill if entry is self.own else super().load(entry)


def preview(result: TargetResult, arguments: str | None = None) -> Preview:
    """Call the skill through the same code as `run`. With no `arguments`, samples are used."""
    arguments = sample_arguments(result.skill) if arguments is None else arguments
    catalog, entry = _TrialCatalog(result, arguments), result.entry
    message = result.command and f"{result.command} {arguments}".rstrip()
    if message:
        turn = catalog.run(message)
    else:
        turn = Turn(result.target, "", catalog.env, catalog.load)
        if entry.reason:
            turn.notes.append(f"{entry.reason}.")
        if entry.status == "active" and entry.is_model_invocable and isinstance(result.target, Agent):
            turn.activate(catalog.own, "model")
            result.target.bring_in(turn, catalog.entries)
            resolve_inline_shell(turn, result.target, None)
    if entry.condition:
        turn.notes.append(f"{entry.condition}.")
    segments = next((active.segments for active in turn.skills if active.skill is result.skill), [])
    return Preview(arguments, message, turn, segments)


def listing_line(result: TargetResult) -> str | None:
    """The line by which the model would choose the skill, if the listing has room for it."""
    listing = result.catalog.listing()
    return next((line.text for line in listing.lines if line.entry is result.entry), None)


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
