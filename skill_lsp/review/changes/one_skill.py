"""All the changes to one skill."""

from collections.abc import Iterable, Iterator

from skill_lsp.files.paths import shown
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.review.capabilities.capability import Capability
from skill_lsp.review.changes import abilities
from skill_lsp.review.changes.change import Difference, SkillChange, TokenCost, merged
from skill_lsp.review.changes.loading import NOT_FOUND, differences_in_loading, lack_of_room, status_of
from skill_lsp.review.changes.side import Side
from skill_lsp.review.inspection import Inventory
from skill_lsp.targets.registry import audience_of
from skill_lsp.targets.target import Target
from skill_lsp.text.units import estimated_tokens

_ForTargets = Iterator[tuple[Difference, Iterable[str]]]


class Version:
    """A skill on one side, where it need not exist."""

    def __init__(self, side: Side, file: SkillFile | None) -> None:
        self.side = side
        self.file = file
        self.standings = side.standings(file.real) if file else {}

    @property
    def inventory(self) -> Inventory | None:
        return self.file and self.side.details(self.file.real).inventory

    @property
    def capabilities(self) -> list[Capability]:
        return self.inventory.capabilities if self.inventory else []

    def can_act(self, target: Target) -> bool:
        return any(abilities.acts_for(one, target) for one in self.capabilities)

    def is_installed_for(self, target: Target) -> bool:
        """Also true in a root that agents share, where nothing shows that the target is in use."""
        assignment = self.file and self.side.workspace.assignment_for(self.file, target)
        return assignment is not None and assignment.candidate.root.scope != "loose"

    def withheld(self, target: Target) -> list[str]:
        standing = self.standings[target]
        if standing.entry.fields.keys().isdisjoint(target.tools.withholding_fields):
            return []
        return target.tools.withheld_by(standing.assignment.skill_set.load(standing.assignment.candidate))

    def cost(self, target: Target) -> TokenCost | None:
        standing = self.standings.get(target)
        if standing is None or not standing.loads:
            return None
        line = (standing.line and standing.line.text) or ""
        return TokenCost(estimated_tokens(line), self.side.details(standing.entry.candidate.real).body_tokens)


def changes_to(before: Version, after: Version, top: str, *, is_edited: bool) -> list[SkillChange]:
    """`is_edited` is false if none of the skill's own files differ."""
    if before.file and after.file:
        differences = [*_in_identity(before, after, top), *_in_loading(before, after)]
    else:
        differences = list(_in_presence(before, after))
    if is_edited:
        differences += [*_in_abilities(before, after), *_in_cost(before, after)]
    latest = after if after.file else before
    if not (differences and latest.file and latest.inventory):
        return []
    return merged(latest.inventory.name, latest.file.path, differences)


def _in_presence(before: Version, after: Version) -> _ForTargets:
    for target, standing in before.standings.items():
        yield Difference("removed", status_of(standing), None), [target.id]
    for target, standing in after.standings.items():
        yield Difference("added", None, status_of(standing)), [target.id]
        yield from ((difference, [target.id]) for difference in lack_of_room(standing))


def _in_identity(before: Version, after: Version, top: str) -> _ForTargets:
    assert before.file and after.file
    if before.file.path != after.file.path:
        paths = (shown(file.path, top) for file in (before.file, after.file))
        yield Difference("moved", next(paths), next(paths)), [target.id for target in after.standings]
    for target, new in after.standings.items():
        old = before.standings.get(target)
        if old and old.loads and new.loads and old.entry.name != new.entry.name:
            yield Difference("renamed", old.entry.name, new.entry.name), [target.id]


def _in_loading(before: Version, after: Version) -> _ForTargets:
    for target in dict.fromkeys([*after.standings, *before.standings]):
        old, new = before.standings.get(target), after.standings.get(target)
        if old and new:
            starts = new.loads and (not old.loads or new.is_installed != old.is_installed)
            found = differences_in_loading(old, new, can_act=starts and after.can_act(target))
            yield from ((difference, [target.id]) for difference in found)
        elif len(audience_of(target)) > 1:
            # The specification only stands for agents, and comes and goes as one of them takes its place.
            continue
        elif old and old.is_installed and not after.is_installed_for(target):
            yield Difference("status", status_of(old), NOT_FOUND, stops_loading=old.loads), [target.id]
        elif new and new.is_installed and not before.is_installed_for(target):
            widens = new.loads and after.can_act(target)
            yield Difference("status", NOT_FOUND, status_of(new), widens), [target.id]


def _in_abilities(before: Version, after: Version) -> _ForTargets:
    targets = list(after.standings or before.standings)
    for target in targets:
        found = abilities.differences_in_capabilities(before.capabilities, after.capabilities, target)
        yield from ((difference, [actor.id]) for difference, actor in found)
        if all(target in one.standings and one.standings[target].loads for one in (before, after)):
            withheld = abilities.differences_in_withheld(before.withheld(target), after.withheld(target))
            yield from ((difference, [target.id]) for difference in withheld)
    if after.inventory:
        for difference in abilities.new_warnings(before.inventory, after.inventory):
            yield difference, [target.id for target in targets]


def _in_cost(before: Version, after: Version) -> _ForTargets:
    for target, standing in (after.standings or before.standings).items():
        if standing.assignment.is_chosen:
            old, new = before.cost(target), after.cost(target)
            if old != new and ((old and new) or not (before.file and after.file)):
                yield Difference("cost", old, new), [target.id]
