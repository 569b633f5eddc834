"""The second phase of a check: the skills that one agent sees together, held against each other."""

from collections.abc import Callable, Container, Mapping

from skill_lsp.lint.active_rules import active_rules
from skill_lsp.lint.registry import Reported, reported
from skill_lsp.lint.rule import CatalogCheck
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.inherited import Inheritances
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.targets.catalog.entry import Entry, Summary
from skill_lsp.targets.discovery.roots import Candidate


class CrossCheck:
    """Files are known by their real paths."""

    def __init__(
        self,
        skill_set: SkillSet,
        top: str,
        inheritances: Inheritances,
        summarise_neighbour: Callable[[SkillSet, Candidate], Summary | None],
    ) -> None:
        """`top` is the top of the project, which is above the skill set if that is a package's."""
        self._set = skill_set
        self._top = top
        self._inheritances = inheritances
        self._summarise_neighbour = summarise_neighbour
        self._summaries: dict[str, Summary | None] = {}
        # Those that are on for any of the files. Each finding is then held to its own file's settings.
        self._checks: dict[str, CatalogCheck] = {}
        # The entries are only the package's own, and those inherited ones that they could collide with.
        self._is_narrowed = False
        self.entries: dict[str, Entry] = {}
        self.problems: dict[str, list[Reported]] = {}

    def note(self, file: SkillFile, summary: Summary | None) -> bool:
        """Take in a file's summary, and say whether that could change any result."""
        self._checks |= active_rules(file.settings.levels).of_catalog
        is_same = file.real in self._summaries and self._summaries[file.real] == summary
        self._summaries[file.real] = summary
        # Whether a collision is harmless depends on the whole text, which the summary lacks.
        return not is_same or file.real in self.problems

    def forget(self, real: str) -> None:
        self._summaries.pop(real, None)
        self._inheritances.forget(self._set, self._top)

    def summary_of(self, candidate: Candidate) -> Summary | None:
        if candidate.real not in self._summaries:
            self._summaries[candidate.real] = self._summarise_neighbour(self._set, candidate)
        return self._summaries[candidate.real]

    @property
    def size(self) -> int:
        """About how many skills `run` has to arrange."""
        is_quick = self._is_narrowed and self._inheritances.has(self._set, self._top)
        return len(self._set.own_candidates if is_quick else self._set.candidates)

    def run(self, *, sees_all: bool) -> set[str]:
        """Gives the files whose problems changed. Rules judge a catalog only if it `sees_all` skills."""
        narrowed = self._narrowed_catalog()
        catalog = narrowed or self._catalog(self._set.candidates)
        self._is_narrowed = narrowed is not None
        self.entries = {entry.candidate.real: entry for entry in catalog.entries}
        before = self.problems
        self.problems = {real: reported(one.problems) for real, one in self.entries.items() if one.problems}
        if sees_all and not self._is_narrowed:
            for rule_id, check in self._checks.items():
                for entry, problem in check.run(catalog):
                    entry.problems += (problem,)
                    self.problems.setdefault(entry.candidate.real, []).append((rule_id, problem))
        return {real for real in {*before, *self.problems} if before.get(real) != self.problems.get(real)}

    def run_for_one(self, candidate: Candidate) -> None:
        """Arrange one file among its rivals only, which will do until there is time to `run`."""
        real = candidate.real
        before, earlier = self.entries.pop(real, None), self.problems.pop(real, [])
        if (summary := self._summaries[real]) is None:
            return
        related = filter(None, (problem.fault.related for _, problem in earlier))
        rivals = {self._set.env.disk.real(other.path) for other in related}
        entry = self.entries[real] = self.arranged(candidate, summary, rivals)
        problems = reported(entry.problems)
        if before and (before.description, before.name_span) == (entry.description, entry.name_span):
            problems += [(rule_id, problem) for rule_id, problem in earlier if rule_id in self._checks]
            entry.problems = tuple(problem for _, problem in problems)
        if problems:
            self.problems[real] = problems

    def arranged(self, candidate: Candidate, summary: Summary, rivals: Container[str] | None = None) -> Entry:
        """The file's entry if it had this summary: among all, or among its namesakes and `rivals`."""
        own = Entry(candidate, summary)
        if rivals is None:
            self.all_entries()
        wanted = {
            real: other
            for real, other in self._summaries.items()
            if other and (rivals is None or other.name == summary.name or real in rivals)
        }
        entries = [
            own if real == candidate.real else Entry(other, wanted[real])
            for real, other in self._set.among({candidate.real, *wanted}).items()
        ]
        self._set.target.arrange(entries, self._set.env)
        return own

    def all_entries(self) -> Mapping[str, Entry]:
        """`entries`, with all that are inherited. Each `run` makes a new mapping."""
        if self._is_narrowed:
            whole = self._catalog(self._set.candidates)
            self.entries, self._is_narrowed = {entry.candidate.real: entry for entry in whole.entries}, False
        return self.entries

    def _catalog(self, candidates: Mapping[str, Candidate]) -> Catalog:
        return Catalog.arranged(self._set, candidates.values(), self.summary_of)

    def _narrowed_catalog(self) -> Catalog | None:
        """For a package in a monorepo: only the skills that its own findings depend on."""
        if self._set.env.project == self._top or not self._set.inherited_roots:
            return None
        if any(check.compares_skills for check in self._checks.values()):
            return None
        inherited = self._inheritances.of(self._set, self._top)
        own = self._catalog(self._set.own_candidates)
        if inherited.may_overflow_with(own):
            return None
        rivals = inherited.rivals_of(own.entries)
        if not rivals:
            return own
        self._summaries |= {real: inherited.summaries[real] for real in rivals - self._summaries.keys()}
        return self._catalog(self._set.among(rivals | self._set.own_candidates.keys()))
