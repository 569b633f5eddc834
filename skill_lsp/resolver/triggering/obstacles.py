"""What stands between a skill in a catalog and a model that might choose it."""

from collections.abc import Iterator
from typing import Literal

from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, Withheld
from skill_lsp.targets.catalog.precedence import RENAME
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import UNIT_NAMES
from skill_lsp.text.wording import code, counted, series

# In the order in which a skill meets them. docs/commands.md explains each.
ObstacleKind = Literal[
    "misplaced",
    "not-installed",
    "refused",
    "unknown",
    "shadowed",
    "switched-off",
    "closed",
    "waiting",
    "dropped",
    "name-only",
    "undescribed",
    "cut",
    "too-long",
]
# An author chooses these on purpose.
_INTENDED = ("closed", "waiting", "name-only")
_SHOWN_GLOBS = 3


class SkillObstacle(NamedTuple):
    kind: ObstacleKind
    # Whole sentences. The remedy is empty if none is known.
    cause: str
    remedy: str


class Obstacles:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.listing = catalog.listing()
        self.lines = {line.entry: line for line in self.listing.lines}

    def first(self, entry: Entry, skill: Skill | None = None) -> SkillObstacle | None:
        """Pass the `skill` if it is already loaded."""
        return next(self._all(entry, skill), None)

    def _all(self, entry: Entry, skill: Skill | None) -> Iterator[SkillObstacle]:
        def loaded() -> Skill:
            return skill or self._catalog.load(entry)

        target = self._catalog.target
        if entry.status == "rejected":
            yield _refusal(entry, loaded())
        elif entry.status == "shadowed":
            yield SkillObstacle("shadowed", f"{entry.reason}.", RENAME)
        elif entry.status == "disabled":
            yield SkillObstacle("switched-off", f"{entry.reason}.", "Change that to switch it on.")
        elif isinstance(target, Agent) and not target.lets_model_choose:
            if fault := target.lacks_trigger(loaded()):
                yield SkillObstacle("closed", f"{fault.cause}.", fault.remedy)
        elif isinstance(target, Agent):
            line = self.lines.get(entry)
            if line is None:
                yield self._unlisted(target, entry, loaded())
                return
            # Few install all of a library, so its budget is not held against it.
            is_library = self._catalog.has_library or entry.candidate.root.scope == "loose"
            lacks_room = line.wanted is not None and not is_library
            if lacks_room and not line.description:
                yield self._lack_of_room("dropped", line)
            if line.description == "" and line.wanted is None:
                yield self._withheld("name-only", target.why_withheld(entry, self._catalog.env))
            if _is_undescribed(entry, target):
                yield _lack_of_description(loaded())
            if lacks_room:
                yield self._lack_of_room("cut", line)
            if line.is_cut and line.wanted is None:
                cause = f"Only the first {len(line.description or ''):,} characters are listed."
                yield SkillObstacle("too-long", cause, "Shorten the description, or put its key words first.")

    def _unlisted(self, agent: Agent, entry: Entry, skill: Skill) -> SkillObstacle:
        withheld = agent.why_withheld(entry, self._catalog.env)
        if withheld is None and entry.condition:
            globs = [code(item.text) for item in skill.items("paths")]
            if len(globs) > _SHOWN_GLOBS:
                globs[_SHOWN_GLOBS:] = [f"{len(globs) - _SHOWN_GLOBS} more"]
            cause = f"{entry.condition}: {series(globs, 'or')}." if globs else f"{entry.condition}."
            return SkillObstacle("waiting", cause, "Work on such a file first, or remove `paths`.")
        return self._withheld("closed", withheld)

    def _withheld(self, kind: ObstacleKind, withheld: Withheld | None) -> SkillObstacle:
        """With no reason of the skill's own, the listing's note has the one that holds for all."""
        if withheld:
            return SkillObstacle(kind, f"{withheld.cause}.", withheld.remedy)
        return SkillObstacle(kind, self.listing.note, "Change that setting.")

    def _lack_of_room(self, kind: ObstacleKind, line: ListingLine) -> SkillObstacle:
        listing = self.listing
        remedy = "Switch off or shorten other skills (`skill-lsp catalog` says which)"
        remedy += f", or {listing.more_room}." if listing.more_room else "."
        return SkillObstacle(kind, f"{_shortage(listing)} {_what_is_left(line, listing)}", remedy)


def problems(catalog: Catalog) -> dict[Entry, SkillObstacle]:
    """The first obstacle of each skill that has one, unless that is the way in which it is meant to work."""
    obstacles = Obstacles(catalog)
    firsts = ((entry, obstacles.first(entry)) for entry in catalog.entries)
    return {entry: first for entry, first in firsts if first and first.kind not in _INTENDED}


def _shortage(listing: ModelListing) -> str:
    """Why a listing overflows."""
    if listing.budget is None or listing.needed <= listing.budget:
        return (
            f"There are {counted(len(listing.lines), 'skill')}, and at most {listing.max_entries} are listed."
        )
    model = f" for {listing.model}" if listing.model else ""
    return (
        f"The listing of {counted(len(listing.lines), 'skill')} needs {listing.needed:,} "
        f"{UNIT_NAMES[listing.unit]}, and the budget{model} is {listing.budget:,}."
    )


def _what_is_left(line: ListingLine, listing: ModelListing) -> str:
    if line.description:
        return "The model sees only the start of the description."
    if line.text is not None or listing.names_dropped:
        return "The model sees only the name."
    return "The model is told nothing, not even the name."


def _refusal(entry: Entry, skill: Skill) -> SkillObstacle:
    problem = skill.rejection or next((one for one in entry.problems if one.effect == "rejects"), None)
    remedy = problem.fault.remedy if problem else "Run `skill-lsp check` to see where."
    if problem and problem.fault.kind == FaultKind.NEVER_FOUND:
        return SkillObstacle("misplaced", f"{entry.reason}.", remedy)
    return SkillObstacle("refused" if skill.is_refusal_known else "unknown", f"{entry.reason}.", remedy)


def _is_undescribed(entry: Entry, agent: Agent) -> bool:
    """A command file is for the user to call, and often has no description."""
    fields = ("description", *agent.trigger_fields)
    return entry.candidate.root.walk.kind == "skill" and not any(map(entry.fields.get, fields))


def _lack_of_description(skill: Skill) -> SkillObstacle:
    problem = next((one for one in skill.problems if one.effect == "loses"), None)
    if problem is None:
        return SkillObstacle(
            "undescribed", "It has no `description`.", "Add one that says when to use the skill."
        )
    return SkillObstacle(
        "undescribed", f"{problem.fault.cause}, so no `description` is read.", problem.fault.remedy
    )
