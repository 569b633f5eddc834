"""The skills on one side of a comparison, and what each target makes of them."""

from collections.abc import Collection, Iterable
from functools import cached_property, partial

from skill_lsp.files.disk import Disk
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.roles import Guess
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Assignment, Workspace
from skill_lsp.review.contents import TreeContents
from skill_lsp.review.inspection import Inventory, inspect
from skill_lsp.targets.catalog.entry import Entry, Summary
from skill_lsp.targets.catalog.listing import ListingLine
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import estimated_tokens


class Standing(NamedTuple):
    """One skill for one target."""

    assignment: Assignment
    entry: Entry
    # None if the model is not offered the skill.
    line: ListingLine | None
    # The listing that it is in has no room for all of its skills.
    is_crowded: bool

    @property
    def loads(self) -> bool:
        return self.entry.status == "active"

    @property
    def is_installed(self) -> bool:
        return self.entry.candidate.root.scope != "loose"


# The rest of a `Standing`, after its assignment.
_Place = tuple[Entry, ListingLine | None, bool]


class Details(NamedTuple):
    """What is needed only of a skill that changes."""

    inventory: Inventory
    body_tokens: int


class Loaded(NamedTuple):
    """What is kept of one file. It is small, since it may come from another process."""

    guesses: dict[str, Guess]
    # One for each assignment.
    summaries: list[Summary | None]
    # None until it is needed.
    details: Details | None = None


class Side:
    """Files are known by their real paths. As in `check`, nothing in the home folder counts."""

    def __init__(
        self,
        disk: Disk,
        top: str,
        targets: list[Target],
        ignored: Collection[str],
        config: Config | None = None,
    ) -> None:
        self.disk = disk
        self.layout = Layout(disk, [top], config=config)
        self.workspace = Workspace(self.layout, targets)
        self.contents = TreeContents(self.workspace, ignored)
        self.files = {file.real: file for file in self.workspace.files_in([top])}
        self._loaded: dict[str, Loaded] = {}
        self._assignments: dict[str, list[Assignment]] = {}
        self._by_set: dict[str, dict[SkillSet, Summary | None]] = {}
        self.arranged: dict[SkillSet, dict[str, _Place]] = {}

    @cached_property
    def plugin_folders(self) -> set[str]:
        return {skill_set.env.project for skill_set in self.layout.plugin_sets}

    def load(self, real: str) -> Loaded:
        if real not in self._loaded:
            file = self.files[real]
            document = self.disk.read(file.path)
            guesses = self.workspace.guesses(file, document)
            assignments = self.workspace.assignments_with(file, guesses)
            summaries = [one.skill_set.summarise(one.candidate, document) for one in assignments]
            self._loaded[real] = Loaded(guesses, summaries)
        return self._loaded[real]

    def details(self, real: str) -> Details:
        loaded, file = self.load(real), self.files[real]
        if loaded.details:
            return loaded.details
        document = self.disk.read(file.path)
        inventory = inspect(self.workspace, self.contents.component_of(file))
        details = Details(inventory, estimated_tokens(document.body.of(document.text)))
        self.keep(real, loaded._replace(details=details))
        return details

    def keep(self, real: str, loaded: Loaded) -> None:
        self._loaded[real] = loaded

    def assignments(self, real: str) -> list[Assignment]:
        if real not in self._assignments:
            guesses = self.load(real).guesses
            self._assignments[real] = self.workspace.assignments_with(self.files[real], guesses)
        return self._assignments[real]

    def standings(self, real: str) -> dict[Target, Standing]:
        """Of several plugins that ship the file, one that loads it counts."""
        standings: dict[Target, Standing] = {}
        for assignment in self.assignments(real):
            skill_set = assignment.skill_set
            if skill_set not in self.arranged:
                self.arranged[skill_set] = self._arrange(skill_set)
            if arranged := self.arranged[skill_set].get(real):
                known = standings.get(assignment.target)
                if known is None or not known.loads:
                    standings[assignment.target] = Standing(assignment, *arranged)
        return standings

    def packages(self, reals: Iterable[str]) -> list[SkillSet]:
        """Those skill sets of the files that inherit other skills, as in a monorepo."""
        sets = dict.fromkeys(one.skill_set for real in reals for one in self.files[real].assignments)
        return [skill_set for skill_set in sets if skill_set.inherited_roots]

    def catalog(self, skill_set: SkillSet, candidates: Iterable[Candidate]) -> Catalog:
        return Catalog.arranged(skill_set, candidates, partial(self._summary_in, skill_set))

    def arrange_packages(self, reals: Iterable[str], mapper: Mapper) -> None:
        """Ahead of `standings`, so that this work is shared out."""
        packages = [package for package in self.packages(reals) if package not in self.arranged]
        self.arranged.update(zip(packages, mapper(self._arrange, packages), strict=True))

    def _arrange(self, skill_set: SkillSet) -> dict[str, _Place]:
        """For the files that are assigned to the skill set."""
        catalog = self.catalog(skill_set, skill_set.candidates.values())
        listing = catalog.listing()
        lines = {line.entry: line for line in listing.lines}
        return {
            entry.candidate.real: (entry, lines.get(entry), listing.overflows)
            for entry in catalog.entries
            if skill_set in self._summaries(entry.candidate.real)
        }

    def _summary_in(self, skill_set: SkillSet, candidate: Candidate) -> Summary | None:
        summaries = self._summaries(candidate.real)
        if skill_set in summaries:
            return summaries[skill_set]
        if candidate.root.scope == "loose":
            return None
        # A package inherits a skill as the target loaded it for the project above.
        for other, summary in summaries.items():
            if other.target is skill_set.target and other.candidate(candidate.real) == candidate:
                return summary
        return skill_set.summarise(candidate)

    def _summaries(self, real: str) -> dict[SkillSet, Summary | None]:
        """For each of the skill sets that the file is assigned to."""
        if real not in self.files:
            return {}
        if real not in self._by_set:
            sets = (assignment.skill_set for assignment in self.assignments(real))
            self._by_set[real] = dict(zip(sets, self.load(real).summaries, strict=True))
        return self._by_set[real]
