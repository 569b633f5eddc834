"""The skills on one side of a comparison, and what each target makes of them."""

from collections.abc import Collection
from functools import cached_property

from skill_lsp.files.disk import Disk
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.layout import Layout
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


class Details(NamedTuple):
    """What is needed only of a skill that changes."""

    inventory: Inventory
    body_tokens: int


class Loaded(NamedTuple):
    """What is kept of one file. It may come from another process."""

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
        self._arranged: dict[SkillSet, dict[str, tuple[Entry, ListingLine | None, bool]]] = {}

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
            if arranged := self._arrange(assignment.skill_set).get(real):
                known = standings.get(assignment.target)
                if known is None or not known.loads:
                    standings[assignment.target] = Standing(assignment, *arranged)
        return standings

    def _arrange(self, skill_set: SkillSet) -> dict[str, tuple[Entry, ListingLine | None, bool]]:
        def summarise(candidate: Candidate) -> Summary | None:
            if candidate.real in self.files:
                pairs = zip(
                    self.assignments(candidate.real), self.load(candidate.real).summaries, strict=True
                )
                for assignment, summary in pairs:
                    if assignment.skill_set is skill_set:
                        return summary
            return None if candidate.root.scope == "loose" else skill_set.summarise(candidate)

        if skill_set not in self._arranged:
            catalog = Catalog.arranged(skill_set, skill_set.candidates.values(), summarise)
            listing = catalog.listing()
            lines = {line.entry: line for line in listing.lines}
            self._arranged[skill_set] = {
                entry.candidate.real: (entry, lines.get(entry), listing.overflows)
                for entry in catalog.entries
            }
        return self._arranged[skill_set]
