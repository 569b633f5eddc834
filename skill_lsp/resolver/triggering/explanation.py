"""Why one skill does or does not trigger: a verdict for each of the user's agents."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property

from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.locate import NoSuchSkill, entries_named, file_at
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.preview import listing_line
from skill_lsp.resolver.project import PathLike, Project
from skill_lsp.resolver.results import Results, TargetResult, loads_skills
from skill_lsp.resolver.search.match import Match
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.triggering.choice import competitors
from skill_lsp.resolver.triggering.obstacles import Obstacles, SkillObstacle
from skill_lsp.resolver.triggering.whereabouts import agents_in_use, find_lost, not_installed
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.catalog.entry import active
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.registry import TARGETS, targets_named
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple


class AgentVerdict(NamedTuple):
    target: str
    # The first thing in the way and, for a skill that is not installed, the first after that. Empty if none.
    obstacles: list[SkillObstacle]
    # What has to be so for the verdict to hold, such as "once its plugin is installed".
    condition: str | None = None
    command: str | None = None
    # Its line in the model's listing.
    line: str | None = None
    # Clashes with other skills, and what smaller models lose.
    notes: tuple[str, ...] = ()


class Explanation:
    """Raises NoSuchSkill. With no `targets`, or all of them, the verdicts are for the user's agents."""

    def __init__(
        self, project: Project, wanted: str, targets: Sequence[Target], mapper: Mapper = map
    ) -> None:
        self._project = project
        self._mapper = mapper
        self._results = Results(Workspace(project.layout, list(TARGETS.values())))
        self.path, lost_name = _locate(project, wanted, targets, mapper)
        self._file = self._results.workspace.file_at(self.path)
        if self._file is None and (lost_name is None or self._results.workspace.is_excluded(self.path)):
            raise NoSuchSkill(f"`{wanted}` is not a skill, or the config excludes it.")
        self.name = _name_by_path(self._file.candidates[0]) if self._file else wanted
        self.document = project.layout.disk.read(self.path)
        named = targets or project.config.settings.targets or ()
        self.targets = list(named or TARGETS.values())
        self.own_targets = list(named) if 0 < len(named) < len(TARGETS) else agents_in_use(project, self.path)

    def _results_for(self, targets: Iterable[Target]) -> dict[Target, TargetResult]:
        """Without the targets that take no such file for a skill."""
        if self._file is None:
            return {}
        found = (self._results.of(self._file, self.document, target) for target in targets)
        results = [result for result in found if result]
        self._arrange_among_all(results)
        return {result.target: result for result in results}

    @cached_property
    def own_results(self) -> dict[Target, TargetResult]:
        return self._results_for(self.own_targets)

    @cached_property
    def results(self) -> list[TargetResult]:
        """For all of `targets`."""
        results = self.own_results | self._results_for(t for t in self.targets if t not in self.own_targets)
        return [results[target] for target in self.targets if target in results]

    def _arrange_among_all(self, results: list[TargetResult]) -> None:
        """Under a budget, a skill's line depends on all of the agent's skills, and not only on its rivals."""
        if self._project.skills_dirs:
            catalogs = self._project.catalogs([result.target for result in results], self._mapper)
        else:
            results = [
                result
                for result in results
                if result.skill.candidate.root.scope != "loose"
                and (result.target in self.own_targets or _has_budget(result))
            ]
            catalogs = self._whole_catalogs(results)
        for result, catalog in zip(results, catalogs, strict=True):
            if any(entry.candidate.real == result.skill.candidate.real for entry in catalog.entries):
                result.catalog = catalog

    def _whole_catalogs(self, results: list[TargetResult]) -> list[Catalog]:
        return self._project.catalogs_of([self._skill_set(result) for result in results], self._mapper)

    def _skill_set(self, result: TargetResult) -> SkillSet:
        """That of an agent which is started in the project, unless the skill belongs to another."""
        here = self._project.layout.project_set(result.target, self._project.folder)
        return here if here.candidate(result.skill.candidate.real) else result.assignment.skill_set

    @cached_property
    def verdicts(self) -> list[AgentVerdict]:
        """The agents that the skill was not put there for come last."""
        verdicts = (self._verdict(target, self.own_results.get(target)) for target in self.own_targets)
        return sorted(verdicts, key=lambda one: any(kind == "not-installed" for kind, _, _ in one.obstacles))

    def _verdict(self, target: Target, result: TargetResult | None) -> AgentVerdict:
        if result is None:
            return AgentVerdict(target.id, [not_installed(self._project, target, self.path, self.name)])
        entry, is_absent = result.entry, loads_skills(target) and not result.is_installed
        obstacles = [not_installed(self._project, target, self.path, self.name)] if is_absent else []
        in_catalog = Obstacles(result.catalog)
        if obstacle := in_catalog.first(entry, result.skill):
            obstacles.append(obstacle)
        if is_absent:
            return AgentVerdict(
                target.id, obstacles, line=listing_line(result), notes=self._namesakes(target)
            )
        notes = [
            f"{problem.fault.cause}, so {target.title} will {problem.outcome}. {problem.fault.remedy}"
            for problem in entry.problems
            if entry.status == "active"
        ]
        smaller = in_catalog.listing.smaller
        if not obstacle and smaller and any(one.entry is entry and one.wanted for one in smaller.lines):
            notes.append(f"A smaller model, such as {smaller.model}, has no room for its whole line.")
        command = result.command if entry.condition is None else None
        return AgentVerdict(
            target.id, obstacles, self._condition(result), command, listing_line(result), tuple(notes)
        )

    def _condition(self, result: TargetResult) -> str | None:
        here = self._project.layout.project_set(result.target, self._project.folder)
        root, folder = result.entry.candidate.root, result.assignment.skill_set.env.project
        if not loads_skills(result.target) or root.scope == "extra" or self._skill_set(result) is here:
            return None
        if root.plugin:
            return "once its plugin is installed"
        return f"when started in `{here.env.short_path(folder)}`"

    def _namesakes(self, target: Target) -> tuple[str, ...]:
        """The user may be looking at the source of a skill, of which the agent has a copy."""
        here = self._project.layout.project_set(target, self._project.folder)
        others = active(self._results.neighbours.at_paths_named(self.name, here))
        return tuple(f"`{here.env.short_path(other.path)}` is installed under this name." for other in others)

    @cached_property
    def foremost(self) -> TargetResult | None:
        """The first of the user's agents with a line for the skill. One that has it installed comes first."""
        listing = [self.own_results[TARGETS[one.target]] for one in self.verdicts if one.line is not None]
        return min(listing, key=lambda result: not result.is_installed, default=None)

    @cached_property
    def competitors(self) -> list[Match]:
        """In the listing of the `foremost` agent or, for a skill of a library, among its siblings."""
        result = self.foremost
        if result is None:
            return []
        catalog = result.catalog if result.is_installed else self._whole_catalogs([result])[0]
        return competitors(result.entry, active([line.entry for line in catalog.listing().lines]))


def explain(skill: PathLike, *, targets: Iterable[str] = (), project: Project | None = None) -> Explanation:
    """Raises NoSuchSkill, and ValueError for an unknown target."""
    return Explanation(project or Project(), os.fspath(skill), targets_named(targets))


def _locate(
    project: Project, wanted: str, targets: Sequence[Target], mapper: Mapper
) -> tuple[str, str | None]:
    """The path, with the name if the skill is in no catalog."""
    try:
        ids = [target.id for target in targets]
        return file_at(project, wanted) or entries_named(project, wanted, ids, mapper)[0].path, None
    except NoSuchSkill:
        if path := find_lost(project, wanted):
            return path, wanted
        raise


def _name_by_path(candidate: Candidate) -> str:
    """A wrongly named file, such as `xlsx/README.md`, still has its folder's name."""
    is_misnamed = len(candidate.parts) > 1 and not candidate.root.walk.takes_flat(candidate.parts)
    return candidate.parts[-2] if is_misnamed else candidate.default_name


def _has_budget(result: TargetResult) -> bool:
    listing = result.target.listing([], result.skill.env)
    return listing.budget is not None or listing.max_entries is not None
