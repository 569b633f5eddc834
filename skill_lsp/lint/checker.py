"""Both phases of a check: each file by itself, then the rules across files.

`check` makes one pass. The server keeps a checker, and examines a file again at each edit.
"""

from collections.abc import Collection, Iterable, Mapping

from skill_lsp.files.paths import parent
from skill_lsp.lint.active_rules import active_rules
from skill_lsp.lint.cross_check import CrossCheck
from skill_lsp.lint.examine import Report, examine
from skill_lsp.lint.finding import Finding, FindingBuilder, without_minor_repeats
from skill_lsp.lint.other_files import check_other_files
from skill_lsp.lint.registry import RULES, explain_unknown_rule, reported
from skill_lsp.lint.rule import CatalogCheck
from skill_lsp.lint.severity import SEVERITIES
from skill_lsp.lint.suppression import is_silenced, unused
from skill_lsp.resolver.config import ConfigError
from skill_lsp.resolver.inherited import InheritedSkillsCache
from skill_lsp.resolver.roles import Role, is_chosen
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.catalog.entry import Summary
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import FILE_START, FaultKind, Problem
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE

# Each has its skill set, why it checks the file, and its role.
_AddedTargets = tuple[tuple[SkillSet, str, Role], ...]


class Checker:
    """Files are known by their real paths."""

    def __init__(self, workspace: Workspace, selected: Collection[str] = RULES) -> None:
        """Only the `selected` rules are reported and fixed. All run, to judge comments and fixes."""
        self.workspace = workspace
        self.selected = selected
        self.files: dict[str, SkillFile] = {}
        self.reports: dict[str, Report] = {}
        # For a skill in a library, the targets besides its own. Most skills have the same, and share them.
        self._added: dict[str, _AddedTargets] = {}
        self._distinct_added: dict[_AddedTargets, _AddedTargets] = {}
        # One for each skill set in which a file is checked.
        self.cross_checks: dict[SkillSet, CrossCheck] = {}
        self.unsettled: set[SkillSet] = set()
        # False if discovery has left skills out, so that nothing can be said of a catalog as a whole.
        self.sees_all = True
        self._inheritances = InheritedSkillsCache(workspace.layout)

    def examine(self, file: SkillFile) -> None:
        self.record(file, examine(self.workspace, file))

    def record(self, file: SkillFile, report: Report) -> None:
        """Store the first phase's result for a file, which may have come from another process."""
        checks = active_rules(file.settings.levels).of_catalog
        if (earlier := self.reports.get(file.real)) and earlier.guesses != report.guesses:
            for assignment in self.assignments(file.real):
                self._note(file, assignment.skill_set, None, checks)
        self.files[file.real], self.reports[file.real] = file, report
        assignments = self.workspace.assignments_with(file, report.guesses)
        added = tuple([(one.skill_set, one.why, one.role) for one in assignments[len(file.assignments) :]])
        self._added[file.real] = self._distinct_added.setdefault(added, added)
        for assignment, summary in zip(assignments, report.summaries, strict=True):
            self._note(file, assignment.skill_set, summary, checks)

    def _note(
        self,
        file: SkillFile,
        skill_set: SkillSet,
        summary: Summary | None,
        checks: Mapping[str, CatalogCheck],
    ) -> None:
        if skill_set not in self.cross_checks:
            top = file.context.project
            self.cross_checks[skill_set] = CrossCheck(skill_set, top, self._inheritances, self._neighbour)
        if self.cross_checks[skill_set].note(file.real, summary, checks):
            self.unsettled.add(skill_set)

    def forget(self, real: str) -> list[Candidate]:
        """Drop a changed file's summary from the skill sets in which it is only a neighbour.

        Returns its candidate in each skill set that has it.
        """
        assigned = {one.skill_set for one in self.assignments(real)} if real in self.files else set()
        holders = {one: candidate for one in self.cross_checks if (candidate := one.candidate(real))}
        for skill_set in holders.keys() - assigned:
            self.cross_checks[skill_set].forget(real)
            self.unsettled.add(skill_set)
        return list(holders.values())

    def remove(self, real: str) -> None:
        """Stop checking a file."""
        for assignment in self.assignments(real):
            self.note_moves(assignment.skill_set, [real])
        del self.files[real], self.reports[real], self._added[real]

    def note_moves(self, skill_set: SkillSet, reals: Iterable[str]) -> None:
        """These files have come, gone or moved in the skill set's roots."""
        if skill_set in self.cross_checks:
            self.cross_checks[skill_set].note_moves(reals)
            self.unsettled.add(skill_set)

    def settle(self, skill_sets: Iterable[SkillSet] | None = None, *, is_last: bool = False) -> set[str]:
        """Run the second phase where it is needed, and return the files whose findings it changed.

        If it `is_last`, no file will be examined again, so only the problems are kept.
        """
        changed = set()
        for skill_set in list(self.unsettled if skill_sets is None else skill_sets):
            self.unsettled.remove(skill_set)
            changed |= self.cross_checks[skill_set].settle_collisions()
            if self.sees_all:
                changed |= self.cross_checks[skill_set].check_catalog()
            if is_last:
                self.cross_checks[skill_set].keep_only_problems()
        return (changed | self._examine_settings()) & self.files.keys()

    def _examine_settings(self) -> set[str]:
        """The agents' settings that have turned out to be unusable, and have not been examined yet."""
        failing = [skill_set for skill_set in self.cross_checks if skill_set.env.faults]
        if not failing:
            return set()
        # An agent that only judges a library will be run in other projects, with their settings.
        chosen = {one.skill_set for file in self.files.values() for one in file.assignments}
        chosen |= {one for added in set(self._added.values()) for one, _, role in added if is_chosen(role)}
        readers: dict[str, list[Target]] = {}
        for skill_set in filter(chosen.__contains__, failing):
            for path in sorted(skill_set.env.faults):
                readers.setdefault(path, []).append(skill_set.target)
        examined = set()
        for path, targets in readers.items():
            file = self.workspace.file_read_by(path, targets, is_settings=True)
            known = self.files.get(file.real)
            if known is None or (known.is_settings and len(known.readers) < len(file.readers)):
                self.examine(file)
                examined.add(file.real)
        return examined

    def settle_collisions(self, real: str) -> set[str]:
        """The quick part of `settle`, for one file's skill sets. They stay unsettled."""
        changed = set()
        for assignment in self.assignments(real):
            if assignment.skill_set in self.unsettled:
                changed |= self.cross_checks[assignment.skill_set].settle_collisions()
        return changed & self.files.keys()

    def summary_in(self, skill_set: SkillSet, candidate: Candidate) -> Summary | None:
        """What the skill set makes of one of its files, whether or not it is settled."""
        cross_check = self.cross_checks.get(skill_set)
        return cross_check.summary_of(candidate) if cross_check else self._neighbour(skill_set, candidate)

    def _neighbour(self, skill_set: SkillSet, candidate: Candidate) -> Summary | None:
        """A file that is not being checked can still collide with one that is."""
        if candidate.root.scope == "loose" and (
            candidate.real in self.reports or self.workspace.is_excluded(candidate.path)
        ):
            return None
        return skill_set.summarise(candidate)

    def assignments(self, real: str) -> list[Assignment]:
        """The file's chosen targets, guessed ones included, and then those that also judge it."""
        file, added = self.files[real], self._added[real]
        if not (added and (published := file.in_library)):
            return file.assignments
        candidate = published.candidate
        return file.assignments + [
            Assignment(skill_set, candidate, why, role) for skill_set, why, role in added
        ]

    def is_skill(self, real: str) -> bool:
        return real in self.reports and any(self.reports[real].summaries)

    def findings(self, real: str) -> list[Finding]:
        """All that no comment silences, in the skill and in its other files, in the order of the text."""
        file, comments = self.files[real], self.reports[real].suppressions
        findings = self._before_comments(real)
        if comments:
            needless = list(unused(comments, findings, file.settings.levels)) if self.sees_all else []
            findings = [finding for finding in findings if not is_silenced(finding, comments)]
            findings += self._about_checking(file, needless)
        findings = self._of_selected_rules(without_minor_repeats(findings))
        if len(findings) > MAX_FINDINGS_PER_FILE:
            findings = self._most_severe(file, findings)
        return sorted(findings, key=_in_order) if len(findings) > 1 else findings

    def count_silenced(self, real: str) -> int:
        comments = self.reports[real].suppressions
        if not comments:
            return 0
        findings = self._of_selected_rules(self._before_comments(real))
        return sum(is_silenced(finding, comments) for finding in findings)

    def _of_selected_rules(self, findings: list[Finding]) -> list[Finding]:
        return [finding for finding in findings if finding.rule in self.selected]

    def _before_comments(self, real: str) -> list[Finding]:
        across = [
            (assignment, problems)
            for assignment in self.assignments(real)
            if (problems := self.cross_checks[assignment.skill_set].problems_of(real))
        ]
        if not across:
            return self.reports[real].findings
        builder = self._builder(self.files[real])
        is_sample = self.workspace.layout.is_sample(self.files[real].path)
        for assignment, problems in across:
            builder.add_for(assignment, problems, is_sample=is_sample)
        return self.reports[real].findings + builder.findings()

    def _most_severe(self, file: SkillFile, findings: list[Finding]) -> list[Finding]:
        """Risky content comes first, so that it cannot be buried under findings that a baseline accepts."""
        ranked = sorted(
            findings, key=lambda f: (not RULES[f.rule].is_about_risk, SEVERITIES.index(f.severity), f.span)
        )
        kept = ranked[:MAX_FINDINGS_PER_FILE]
        cause = f"The file has more than {MAX_FINDINGS_PER_FILE} findings, and the rest are not shown"
        notice = FaultKind.LIMIT_EXCEEDED.at(FILE_START, cause).costing("harmless")
        return kept + self._about_checking(file, [notice])

    def _about_checking(self, file: SkillFile, problems: list[Problem]) -> list[Finding]:
        """Findings that concern skill-lsp and no agent."""
        if not problems:
            return []
        builder = self._builder(file)
        builder.add(
            reported(problems), file.readers[0] if file.readers else file.assignments[0].target, file.path
        )
        return builder.findings()

    def _builder(self, file: SkillFile) -> FindingBuilder:
        read = self.workspace.disk.read
        return FindingBuilder(read(file.path), file.context.config, read)

    def findings_on_other_files(self) -> list[Finding]:
        """Those that belong to no one skill."""
        return self._of_selected_rules(check_other_files(self.workspace, self.config_errors()))

    def findings_by_baseline(self, chosen: str | None = None) -> dict[str, list[Finding]]:
        """All findings, by the path of the baseline that may accept them: `chosen`, or else the usual one."""
        groups: dict[str, list[Finding]] = {}
        for real, file in self.files.items():
            groups.setdefault(chosen or file.context.baseline_path, []).extend(self.findings(real))
        for finding in self.findings_on_other_files():
            context = self.workspace.layout.at(parent(finding.path))
            groups.setdefault(chosen or context.baseline_path, []).append(finding)
        # Several skills can find one fault in a file that they share.
        return {path: list(dict.fromkeys(findings)) for path, findings in groups.items()}

    def config_errors(self) -> list[ConfigError]:
        for config in self.workspace.layout.configs:
            if unknown := next((name for name in config.rule_names if name not in RULES), None):
                config.fail(unknown, ". ".join(explain_unknown_rule(unknown)))
        return [config.error for config in self.workspace.layout.configs if config.error]


def _in_order(finding: Finding) -> tuple[object, ...]:
    return finding.path, finding.span, SEVERITIES.index(finding.severity), finding.rule, finding.message
