"""A skill as it would be after some fixes, examined without being written."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import cached_property

from skill_lsp.document.source import Document
from skill_lsp.lint.examine import examine
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.fixes.trials import Steps, Trials
from skill_lsp.resolver.workspace import Assignment, SkillFile, Workspace
from skill_lsp.targets.catalog.entry import Summary
from skill_lsp.targets.discovery.package import Package
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.records import NamedTuple


class Location(NamedTuple):
    """A span in one file of the base draft, so that findings before and after a fix can be compared."""

    real: str
    span: Span

    def touches(self, other: "Location") -> bool:
        return self.real == other.real and self.span.touches(other.span)

    def overlaps(self, other: "Location") -> bool:
        (start, end), (other_start, other_end) = self.span, other.span
        return self.real == other.real and (start == other_start or (start < other_end and other_start < end))


class Draft:
    """A new draft is a base. The drafts that `with_fixes` makes from it map their spans back to it."""

    def __init__(
        self,
        workspace: Workspace,
        file: SkillFile,
        documents: Mapping[str, Document],
        trials: Trials,
        steps: Steps = (),
    ) -> None:
        self.workspace = workspace
        self.file = file
        # The skill's own file and its other files that have findings, by real path.
        self.documents = documents
        self.document = documents[file.real]
        self.trials, self.steps = trials, steps
        if steps not in trials.reports:
            with self.forgetting_faults():
                trials.reports[steps] = examine(workspace, file, documents)
        self.report = trials.reports[steps]
        # Where the edits since the base were made.
        self.edited: list[Location] = []
        self._excerpts = {real: Excerpt(document.text) for real, document in documents.items()}

    @cached_property
    def package(self) -> Package:
        return Package(self.file.candidates, self.workspace.disk, self.documents)

    def forgetting_faults(self) -> ExitStack:
        """Unusable settings that only a draft makes an agent read must not be reported."""
        stack = ExitStack()
        for assignment in self.file.assignments:
            stack.enter_context(assignment.skill_set.env.forgetting_faults())
        return stack

    def as_base(self) -> "Draft":
        return Draft(self.workspace, self.file, self.documents, self.trials, self.steps)

    def with_fixes(self, findings: Iterable[Finding]) -> "Draft":
        """The fixes must not overlap."""
        edits: dict[str, list[Edit]] = {}
        edited = list(self.edited)
        for finding in findings:
            assert finding.fix is not None
            edits.setdefault(self.real_of(finding), []).extend(finding.fix.edits)
            edited += [self.locate(finding, edit.span) for edit in finding.fix.edits]
        excerpts = {real: self._excerpts[real].edited(own) for real, own in edits.items()}
        documents = {real: Document(self.documents[real].path, new.text) for real, new in excerpts.items()}
        steps = (*self.steps, tuple((real, tuple(own)) for real, own in edits.items()))
        draft = Draft(self.workspace, self.file, {**self.documents, **documents}, self.trials, steps)
        draft.edited, draft._excerpts = edited, self._excerpts | excerpts
        return draft

    def real_of(self, finding: Finding) -> str:
        return self.workspace.disk.real(finding.path) if finding.is_in_other_file else self.file.real

    def locate(self, finding: Finding, span: Span | None = None) -> Location:
        """Where the finding, or another span of its file, is in the base."""
        real, span = self.real_of(finding), span or finding.span
        return Location(real, self._excerpts[real].locate(*span) if real in self._excerpts else span)

    def findings_at(self, location: Location, rule: str) -> list[Finding]:
        return [finding for finding, own in self._by_rule.get(rule, ()) if own.overlaps(location)]

    def counterpart_of(self, finding: Finding, location: Location) -> Finding | None:
        """This draft's version of a finding of the base. None if it is gone for any of its targets."""
        left = self.findings_at(location, finding.rule)
        remaining = {verdict.target: other for other in left[::-1] for verdict in other.verdicts}
        return remaining[finding.targets[0]] if remaining.keys() >= set(finding.targets) else None

    @cached_property
    def _by_rule(self) -> dict[str, list[tuple[Finding, Location]]]:
        located: dict[str, list[tuple[Finding, Location]]] = {}
        for finding in self.report.findings:
            located.setdefault(finding.rule, []).append((finding, self.locate(finding)))
        return located

    @cached_property
    def summaries(self) -> dict[Assignment, Summary]:
        assignments = self.workspace.assignments_with(self.file, self.report.guesses)
        return {
            assignment: summary
            for assignment, summary in zip(assignments, self.report.summaries, strict=True)
            if summary
        }
