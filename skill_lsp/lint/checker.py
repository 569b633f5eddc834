"""Both phases of a check: each file by itself, then the rules across files.

`check` makes one pass. The server keeps a checker, and examines a file again at each edit.
"""

from collections.abc import Container, Iterable, Mapping

from skill_lsp.lint.active_rules import active_rules, is_on
from skill_lsp.lint.examine import Report, examine, verdict_at
from skill_lsp.lint.finding import SEVERITIES, Finding, Verdict, merge
from skill_lsp.lint.other_files import check_other_files
from skill_lsp.lint.rules import RULE_IDS, explain_unknown_rule
from skill_lsp.lint.suppression import unused
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.config import ConfigError
from skill_lsp.resolver.inherited import InheritedSkills
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.entry import Entry
from skill_lsp.targets.roots import Candidate, Root
from skill_lsp.targets.skill import Summary
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import FILE_START, Problem
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE


class _SetState:
    def __init__(self, file: SkillFile) -> None:
        self.levels = file.context.config.settings.levels
        self.top = file.context.project
        # The entries are only the skill set's own, and those inherited ones that they could collide with.
        self.is_narrowed = False
        self.summaries: dict[str, Summary | None] = {}
        self.entries: dict[str, Entry] = {}
        self.problems: dict[str, tuple[Problem, ...]] = {}
        # Those of the problems that it takes the whole catalog to find.
        self.of_catalog: dict[str, list[Problem]] = {}


class Checker:
    """Files are known by their real paths."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.files: dict[str, SkillFile] = {}
        self.reports: dict[str, Report] = {}
        self.unsettled: set[SkillSet] = set()
        # False if discovery has left skills out, so that nothing can be said of a catalog as a whole.
        self.sees_all = True
        self._skill_sets: dict[SkillSet, _SetState] = {}
        self._inherited: dict[tuple[Target, str, tuple[Root, ...]], InheritedSkills] = {}

    @property
    def skill_sets(self) -> Iterable[SkillSet]:
        """Those in which a file has an assignment."""
        return self._skill_sets.keys()

    def examine(self, file: SkillFile) -> None:
        self.record(file, examine(self.workspace, file))

    def record(self, file: SkillFile, report: Report) -> None:
        """Take in the first phase's result for a file, which may have come from another process."""
        if (earlier := self.reports.get(file.real)) and earlier.guesses != report.guesses:
            for assignment in self.assignments(file.real):
                self._note(file, assignment.skill_set, None)
        self.files[file.real], self.reports[file.real] = file, report
        for assignment, summary in zip(self.assignments(file.real), report.summaries, strict=True):
            self._note(file, assignment.skill_set, summary)

    def _note(self, file: SkillFile, skill_set: SkillSet, summary: Summary | None) -> None:
        state = self._skill_sets.get(skill_set) or self._skill_sets.setdefault(skill_set, _SetState(file))
        # Whether a collision is harmless depends on the whole text, which the summary lacks.
        if (
            file.real not in state.summaries
            or state.summaries[file.real] != summary
            or file.real in state.problems
        ):
            self.unsettled.add(skill_set)
        state.summaries[file.real] = summary

    def forget(self, real: str) -> bool:
        """Have a changed file read again where it is only a neighbour. False if no skill set knows of it."""
        assigned = (
            [assignment.skill_set for assignment in self.assignments(real)] if real in self.files else []
        )
        skill_sets = [skill_set for skill_set in self._skill_sets if skill_set.candidate(real)]
        for skill_set in skill_sets:
            if skill_set not in assigned:
                self._skill_sets[skill_set].summaries.pop(real, None)
                self.unsettled.add(skill_set)
                self._inherited.pop(self._inheritance(skill_set), None)
        return bool(skill_sets)

    def size_of(self, skill_set: SkillSet) -> int:
        """About how many skills it takes to settle the skill set."""
        is_quick = self._skill_sets[skill_set].is_narrowed and self._inheritance(skill_set) in self._inherited
        return len(skill_set.own_candidates if is_quick else skill_set.candidates)

    def settle(self, skill_sets: Iterable[SkillSet] | None = None) -> set[str]:
        """Run the second phase where it is due, and give the files whose findings it changed."""
        changed = set()
        for skill_set in list(self.unsettled if skill_sets is None else skill_sets):
            self.unsettled.remove(skill_set)
            state = self._skill_sets[skill_set]
            catalog = self._narrowed_catalog(skill_set)
            state.is_narrowed = catalog is not None
            catalog = catalog or self._catalog(skill_set, skill_set.candidates)
            state.of_catalog = {}
            for check in (
                active_rules(state.levels).of_catalog if self.sees_all and not state.is_narrowed else ()
            ):
                for entry, problem in check(catalog):
                    entry.problems += (problem,)
                    state.of_catalog.setdefault(entry.candidate.real, []).append(problem)
            state.entries = {entry.candidate.real: entry for entry in catalog.entries}
            problems = {real: entry.problems for real, entry in state.entries.items() if entry.problems}
            changed |= {
                real
                for real in {*problems, *state.problems}
                if problems.get(real) != state.problems.get(real)
            }
            state.problems = problems
        return changed & self.files.keys()

    def _catalog(self, skill_set: SkillSet, candidates: Mapping[str, Candidate]) -> Catalog:
        summaries = self._skill_sets[skill_set].summaries
        for real, candidate in candidates.items():
            if real not in summaries:
                summaries[real] = self._neighbour(skill_set, candidate)
        return Catalog.of_set(skill_set, summaries, candidates)

    def _narrowed_catalog(self, skill_set: SkillSet) -> Catalog | None:
        """For a package in a monorepo: only the skills that its own findings depend on."""
        state = self._skill_sets[skill_set]
        if skill_set.env.project == state.top or not skill_set.inherited_roots:
            return None
        if is_on("similar-descriptions", state.levels):
            return None
        if (key := self._inheritance(skill_set)) not in self._inherited:
            above = skill_set.inherited_set(self.workspace.layout.environment(state.top))
            self._inherited[key] = InheritedSkills(Catalog.of_set(above))
        inherited, catalog = self._inherited[key], self._catalog(skill_set, skill_set.own_candidates)
        if inherited.may_overflow_with(catalog):
            return None
        rivals = inherited.rivals_of(catalog.entries)
        state.summaries |= {real: inherited.summaries[real] for real in rivals - state.summaries.keys()}
        return (
            self._catalog(skill_set, skill_set.among(rivals | skill_set.own_candidates.keys()))
            if rivals
            else catalog
        )

    def _inheritance(self, skill_set: SkillSet) -> tuple[Target, str, tuple[Root, ...]]:
        return skill_set.target, self._skill_sets[skill_set].top, skill_set.inherited_roots

    def settle_alone(self, real: str) -> None:
        """Arrange one file among its rivals only, which will do until a large skill set can be settled."""
        for assignment in self.assignments(real):
            if assignment.skill_set not in self.unsettled:
                continue
            state = self._skill_sets[assignment.skill_set]
            before, summary = state.entries.pop(real, None), state.summaries[real]
            related = [problem.related for problem in state.problems.pop(real, ()) if problem.related]
            if summary is None:
                continue
            rivals = {self.workspace.disk.real(place.path) for place in related}
            entry = self.arranged(assignment, summary, rivals)
            if before and (before.description, before.name_span) == (entry.description, entry.name_span):
                entry.problems += tuple(state.of_catalog.get(real, ()))
            state.entries[real] = entry
            if entry.problems:
                state.problems[real] = entry.problems

    def arranged(
        self, assignment: Assignment, summary: Summary, rivals: Container[str] | None = None
    ) -> Entry:
        """The entry that the assignment would have with this summary: among all, or its namesakes and `rivals`."""
        skill_set, own = assignment.skill_set, Entry(assignment.candidate, summary)
        if rivals is None:
            self.entries_beside(assignment)
        wanted = {
            real: other
            for real, other in self._skill_sets[skill_set].summaries.items()
            if other and (rivals is None or other.name == summary.name or real in rivals)
        }
        entries = [
            own if real == assignment.candidate.real else Entry(candidate, wanted[real])
            for real, candidate in skill_set.candidates.items()
            if real in wanted or real == assignment.candidate.real
        ]
        skill_set.target.arrange(entries, skill_set.env)
        return own

    def summary_in(self, skill_set: SkillSet, candidate: Candidate) -> Summary | None:
        """What the skill set makes of one of its files, whether or not it is settled."""
        known = self._skill_sets[skill_set].summaries if skill_set in self._skill_sets else {}
        return known[candidate.real] if candidate.real in known else self._neighbour(skill_set, candidate)

    def _neighbour(self, skill_set: SkillSet, candidate: Candidate) -> Summary | None:
        """A file that is not being checked can still collide with one that is."""
        if candidate.root.scope == "loose" and (
            candidate.real in self.reports or self.workspace.is_excluded(candidate.path)
        ):
            return None
        return skill_set.summarise(candidate)

    def assignments(self, real: str) -> list[Assignment]:
        """The file's assignments, with those that its fields gave away."""
        return self.workspace.assignments_with(self.files[real], self.reports[real].guesses)

    def is_skill(self, real: str) -> bool:
        return real in self.reports and any(self.reports[real].summaries)

    def entry(self, assignment: Assignment) -> Entry | None:
        """The file's entry in the assignment's catalog, as last settled."""
        state = self._skill_sets.get(assignment.skill_set)
        return state.entries.get(assignment.candidate.real) if state else None

    def entries_beside(self, assignment: Assignment) -> Mapping[str, Entry]:
        """By real path. Each settling of the skill set makes a new mapping."""
        state = self._skill_sets[assignment.skill_set]
        if state.is_narrowed:
            whole = self._catalog(assignment.skill_set, assignment.skill_set.candidates)
            state.entries, state.is_narrowed = {entry.candidate.real: entry for entry in whole.entries}, False
        return state.entries

    def findings(self, real: str) -> list[Finding]:
        """All of a file's findings that no comment silences, in the order of the text."""
        file, comments = self.files[real], self.reports[real].suppressions
        findings = self._before_comments(real)
        if comments:
            levels = file.settings.levels
            idle = [
                Verdict(p, file.assignments[0].target, file.path)
                for p in unused(comments if self.sees_all else [], findings, levels)
            ]
            findings = [f for f in findings if not any(comment.silences(f) for comment in comments)]
            findings += merge(idle, self.workspace.disk.read(file.path), levels)
        if len(findings) > MAX_FINDINGS_PER_FILE:
            findings = self._most_severe(file, findings)
        return sorted(findings, key=_in_order) if len(findings) > 1 else findings

    def count_silenced(self, real: str) -> int:
        comments = self.reports[real].suppressions
        if not comments:
            return 0
        return sum(any(comment.silences(f) for comment in comments) for f in self._before_comments(real))

    def _before_comments(self, real: str) -> list[Finding]:
        file, findings = self.files[real], self.reports[real].findings
        across = [
            verdict_at(problem, assignment)
            for assignment in self.assignments(real)
            for problem in self._skill_sets[assignment.skill_set].problems.get(real, ())
        ]
        if across:
            return findings + merge(across, self.workspace.disk.read(file.path), file.settings.levels)
        return findings

    def _most_severe(self, file: SkillFile, findings: list[Finding]) -> list[Finding]:
        kept = sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.span))[:MAX_FINDINGS_PER_FILE]
        cause = f"The file has more than {MAX_FINDINGS_PER_FILE} findings, and only so many are shown"
        notice = Verdict(
            Problem("limit-exceeded", "harmless", FILE_START, cause), file.assignments[0].target, file.path
        )
        return kept + merge([notice], self.workspace.disk.read(file.path), file.settings.levels)

    def findings_on_other_files(self) -> list[Finding]:
        return check_other_files(self.workspace, self._skill_sets)

    def config_errors(self) -> list[ConfigError]:
        for config in self.workspace.layout.configs:
            if unknown := next((name for name in config.rule_names if name not in RULE_IDS), None):
                config.fail(unknown, ". ".join(explain_unknown_rule(unknown)))
        return [config.error for config in self.workspace.layout.configs if config.error]


def _in_order(finding: Finding) -> tuple[object, ...]:
    return finding.path, finding.span, SEVERITIES.index(finding.severity), finding.rule, finding.message
