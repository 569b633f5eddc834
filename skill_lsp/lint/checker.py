"""Both phases of a check: each file by itself, then the rules across files.

`check` makes one pass. The server keeps a checker, and examines a file again at each edit.
"""

from collections.abc import Container, Iterable, Mapping

from skill_lsp.document.limits import MAX_FINDINGS_PER_FILE
from skill_lsp.document.problem import FILE_START, Problem
from skill_lsp.lint.active_rules import active_rules, is_on
from skill_lsp.lint.examine import Report, examine, verdict_at
from skill_lsp.lint.finding import SEVERITIES, Finding, Verdict, merge
from skill_lsp.lint.rules import RULE_IDS, explain_unknown_rule
from skill_lsp.lint.suppression import unused
from skill_lsp.lint.surroundings import findings_around
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.config import ConfigError
from skill_lsp.resolver.inherited import InheritedSkills
from skill_lsp.resolver.site import Site
from skill_lsp.resolver.workspace import Seat, SkillFile, Workspace
from skill_lsp.targets.base import Target
from skill_lsp.targets.entry import Entry
from skill_lsp.targets.roots import Candidate, Root
from skill_lsp.targets.skill import Summary


class _SiteState:
    def __init__(self, file: SkillFile) -> None:
        self.levels = file.place.config.settings.levels
        self.top = file.place.project
        # The entries are only the site's own, and those inherited ones that they could collide with.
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
        self.unsettled: set[Site] = set()
        # False if discovery has left skills out, so that nothing can be said of a catalog as a whole.
        self.sees_all = True
        self._sites: dict[Site, _SiteState] = {}
        self._inherited: dict[tuple[Target, str, tuple[Root, ...]], InheritedSkills] = {}

    @property
    def sites(self) -> Iterable[Site]:
        """Those in which a file has a seat."""
        return self._sites.keys()

    def examine(self, file: SkillFile) -> None:
        self.record(file, examine(self.workspace, file))

    def record(self, file: SkillFile, report: Report) -> None:
        """Take in the first phase's result for a file, which may have come from another process."""
        if (earlier := self.reports.get(file.real)) and earlier.guesses != report.guesses:
            for seat in self.seats(file.real):
                self._note(file, seat.site, None)
        self.files[file.real], self.reports[file.real] = file, report
        for seat, summary in zip(self.seats(file.real), report.summaries, strict=True):
            self._note(file, seat.site, summary)

    def _note(self, file: SkillFile, site: Site, summary: Summary | None) -> None:
        state = self._sites.get(site) or self._sites.setdefault(site, _SiteState(file))
        # Whether a collision is harmless depends on the whole text, which the summary lacks.
        if (
            file.real not in state.summaries
            or state.summaries[file.real] != summary
            or file.real in state.problems
        ):
            self.unsettled.add(site)
        state.summaries[file.real] = summary

    def forget(self, real: str) -> bool:
        """Have a changed file read again where it is only a neighbour. False if no site knows of it."""
        seated = [seat.site for seat in self.seats(real)] if real in self.files else []
        sites = [site for site in self._sites if site.candidate(real)]
        for site in sites:
            if site not in seated:
                self._sites[site].summaries.pop(real, None)
                self.unsettled.add(site)
                self._inherited.pop(self._inheritance(site), None)
        return bool(sites)

    def size_of(self, site: Site) -> int:
        """About how many skills it takes to settle the site."""
        is_quick = self._sites[site].is_narrowed and self._inheritance(site) in self._inherited
        return len(site.own_candidates if is_quick else site.candidates)

    def settle(self, sites: Iterable[Site] | None = None) -> set[str]:
        """Run the second phase where it is due, and give the files whose findings it changed."""
        changed = set()
        for site in list(self.unsettled if sites is None else sites):
            self.unsettled.remove(site)
            state = self._sites[site]
            catalog = self._narrowed_catalog(site)
            state.is_narrowed = catalog is not None
            catalog = catalog or self._catalog(site, site.candidates)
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

    def _catalog(self, site: Site, candidates: Mapping[str, Candidate]) -> Catalog:
        summaries = self._sites[site].summaries
        for real, candidate in candidates.items():
            if real not in summaries:
                summaries[real] = self._neighbour(site, candidate)
        return Catalog.of_site(site, summaries, candidates)

    def _narrowed_catalog(self, site: Site) -> Catalog | None:
        """For a package in a monorepo: only the skills that its own findings depend on."""
        state = self._sites[site]
        if site.env.project == state.top or not site.inherited_roots:
            return None
        if is_on("similar-descriptions", state.levels):
            return None
        if (key := self._inheritance(site)) not in self._inherited:
            above = site.inherited_site(self.workspace.places.environment(state.top))
            self._inherited[key] = InheritedSkills(Catalog.of_site(above))
        inherited, catalog = self._inherited[key], self._catalog(site, site.own_candidates)
        if inherited.may_overflow_with(catalog):
            return None
        rivals = inherited.rivals_of(catalog.entries)
        state.summaries |= {real: inherited.summaries[real] for real in rivals - state.summaries.keys()}
        return self._catalog(site, site.among(rivals | site.own_candidates.keys())) if rivals else catalog

    def _inheritance(self, site: Site) -> tuple[Target, str, tuple[Root, ...]]:
        return site.target, self._sites[site].top, site.inherited_roots

    def settle_alone(self, real: str) -> None:
        """Arrange one file among its rivals only, which will do until a large site can be settled."""
        for seat in self.seats(real):
            if seat.site not in self.unsettled:
                continue
            state = self._sites[seat.site]
            before, summary = state.entries.pop(real, None), state.summaries[real]
            related = [problem.related for problem in state.problems.pop(real, ()) if problem.related]
            if summary is None:
                continue
            rivals = {self.workspace.disk.real(place.path) for place in related}
            entry = self.arranged(seat, summary, rivals)
            if before and (before.description, before.name_span) == (entry.description, entry.name_span):
                entry.problems += tuple(state.of_catalog.get(real, ()))
            state.entries[real] = entry
            if entry.problems:
                state.problems[real] = entry.problems

    def arranged(self, seat: Seat, summary: Summary, rivals: Container[str] | None = None) -> Entry:
        """The entry that the seat would have with this summary: among all, or its namesakes and `rivals`."""
        site, own = seat.site, Entry(seat.candidate, summary)
        if rivals is None:
            self.entries_beside(seat)
        wanted = {
            real: other
            for real, other in self._sites[site].summaries.items()
            if other and (rivals is None or other.name == summary.name or real in rivals)
        }
        entries = [
            own if real == seat.candidate.real else Entry(candidate, wanted[real])
            for real, candidate in site.candidates.items()
            if real in wanted or real == seat.candidate.real
        ]
        site.target.arrange(entries, site.env)
        return own

    def summary_in(self, site: Site, candidate: Candidate) -> Summary | None:
        """What the site makes of one of its files, whether or not it is settled."""
        known = self._sites[site].summaries if site in self._sites else {}
        return known[candidate.real] if candidate.real in known else self._neighbour(site, candidate)

    def _neighbour(self, site: Site, candidate: Candidate) -> Summary | None:
        """A file that is not being checked can still collide with one that is."""
        if candidate.root.scope == "loose" and (
            candidate.real in self.reports or self.workspace.is_excluded(candidate.path)
        ):
            return None
        return site.summarise(candidate)

    def seats(self, real: str) -> list[Seat]:
        """The file's seats, with those that its fields gave away."""
        return self.workspace.seats_with(self.files[real], self.reports[real].guesses)

    def is_skill(self, real: str) -> bool:
        return real in self.reports and any(self.reports[real].summaries)

    def entry(self, seat: Seat) -> Entry | None:
        """The file's entry in the seat's catalog, as last settled."""
        state = self._sites.get(seat.site)
        return state.entries.get(seat.candidate.real) if state else None

    def entries_beside(self, seat: Seat) -> Mapping[str, Entry]:
        """By real path. Each settling of the site makes a new mapping."""
        state = self._sites[seat.site]
        if state.is_narrowed:
            whole = self._catalog(seat.site, seat.site.candidates)
            state.entries, state.is_narrowed = {entry.candidate.real: entry for entry in whole.entries}, False
        return state.entries

    def findings(self, real: str) -> list[Finding]:
        """All of a file's findings that no comment silences, in the order of the text."""
        file, comments = self.files[real], self.reports[real].suppressions
        findings = self._before_comments(real)
        if comments:
            levels = file.settings.levels
            idle = [
                Verdict(p, file.seats[0].target, file.path)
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
            verdict_at(problem, seat)
            for seat in self.seats(real)
            for problem in self._sites[seat.site].problems.get(real, ())
        ]
        if across:
            return findings + merge(across, self.workspace.disk.read(file.path), file.settings.levels)
        return findings

    def _most_severe(self, file: SkillFile, findings: list[Finding]) -> list[Finding]:
        kept = sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.span))[:MAX_FINDINGS_PER_FILE]
        cause = f"The file has more than {MAX_FINDINGS_PER_FILE} findings, and only so many are shown"
        notice = Verdict(
            Problem("limit-exceeded", "harmless", FILE_START, cause), file.seats[0].target, file.path
        )
        return kept + merge([notice], self.workspace.disk.read(file.path), file.settings.levels)

    def surrounding_findings(self) -> list[Finding]:
        return findings_around(self.workspace, self._sites)

    def config_errors(self) -> list[ConfigError]:
        for config in self.workspace.places.configs:
            if unknown := next((name for name in config.rule_names if name not in RULE_IDS), None):
                config.fail(unknown, ". ".join(explain_unknown_rule(unknown)))
        return [config.error for config in self.workspace.places.configs if config.error]


def _in_order(finding: Finding) -> tuple[object, ...]:
    return finding.path, finding.span, SEVERITIES.index(finding.severity), finding.rule, finding.message
