"""Decides which fixes are made. What is offered, shown as a diff and written all comes from here."""

from collections import deque
from collections.abc import Iterable, Iterator

from skill_lsp.document.source import Document
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.examine import Report
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.fixes.collisions import CollisionGuard
from skill_lsp.lint.fixes.draft import Draft
from skill_lsp.lint.fixes.guard import keeps_meaning, leaves_new_fault
from skill_lsp.lint.fixes.trials import Trials
from skill_lsp.lint.suppression import is_silenced
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.records import NamedTuple

# Each trial examines the whole file again. A usual file needs one or two.
_MAX_TRIALS = 100
# How many fixes may follow from one another before the result has to pass.
_MAX_CHAIN = 3


class Change(NamedTuple):
    """The new text for a skill, or for one of its other files."""

    skill: SkillFile
    real: str
    original: Document
    text: str


class _Progress:
    """The state of one skill's fixing."""

    def __init__(self, draft: Draft) -> None:
        self.originals = draft.documents
        self.draft = draft
        self.trials_left = _MAX_TRIALS
        # Each original finding that has a fix, with its version in the draft, or None once it is gone.
        self.current: dict[Finding, Finding | None] = {f: f for f in draft.report.findings if f.fix}

    @property
    def is_tested(self) -> bool:
        """Whether trials can stop: the original findings are gone, and the file is no skill.

        A skill goes on, since a later fix may free a name that another skill's fix is waiting for.
        """
        return not self.draft.file.assignments and not any(self.current.values())

    @property
    def gone(self) -> list[Finding]:
        return [first for first, now in self.current.items() if now is None]

    def advance(self, better: Draft) -> None:
        self.current = {
            first: now and better.counterpart_of(now, self.draft.locate(now))
            for first, now in self.current.items()
        }
        self.draft = better.as_base()


class Fixer:
    """Tries fixes on drafts, and writes nothing. Skills are identified by their real paths."""

    def __init__(
        self,
        checker: Checker,
        baselines: Baselines | None,
        trials: dict[str, Trials] | None = None,
        *,
        examines_again: bool = False,
        allows_collisions: bool = False,
    ) -> None:
        """What `baselines` accept is left as it is. `trials` are those made so far, and are added to.

        Text that will be written is examined again, since its file may have changed since the check.
        """
        self._trials = {} if trials is None else trials
        self._checker = checker
        self._baselines = baselines
        self._examines_again = examines_again
        self._collisions = None if allows_collisions else CollisionGuard(checker)
        self._progress: dict[str, _Progress] = {}
        # What was fixed in the skills that were only tested, and whose texts have been let go.
        self._finished: dict[str, list[Finding]] = {}
        # For each skill, the skills whose fixes would collide with it, and wait for it to change.
        self._waiting: dict[str, dict[str, None]] = {}

    def fix(self, skills: Iterable[str], *, unsafe: bool, only_tests: bool = False) -> None:
        """Make the safe fixes in these skills, or with `unsafe` all of them.

        With `only_tests`, just `fixed` will be asked for, so fixes that cannot change it are left out.
        """
        pending = deque(real for real in skills if self._fixable(real, self._report_of(real), unsafe))
        while pending:
            real = pending.popleft()
            if real in self._finished:
                continue
            progress = self._progress_of(real)
            while not (only_tests and progress.is_tested) and (better := self._next_draft(progress, unsafe)):
                if self._collisions:
                    self._collisions.record(progress.draft, better)
                progress.advance(better)
                # It may have given up a name that another skill is waiting for.
                pending += self._waiting.pop(real, ())
            if only_tests and not self._fixable(real, progress.draft.report, unsafe=True):
                self._finished[real] = self._progress.pop(real).gone

    def changes(self) -> list[Change]:
        """One for each file, although several skills may link to it."""
        changes = {
            real: Change(progress.draft.file, real, progress.originals[real], document.text)
            for progress in self._progress.values()
            for real, document in progress.draft.documents.items()
            if document.text != progress.originals[real].text
        }
        return list(changes.values())

    def fixed(self) -> set[Finding]:
        """The findings that came with a fix, and are gone."""
        return set().union(*self._finished.values(), *(progress.gone for progress in self._progress.values()))

    def offer(self, real: str, finding: Finding) -> Fix | None:
        """The finding's fix, if it can be made by itself, and marked safe only if it then is."""
        if finding.fix is None:
            return None
        before = self._progress_of(real).draft
        after = before.with_fixes([finding])
        if not self._is_acceptable(before, after, [finding]):
            return None
        return finding.fix._replace(safe=finding.fix.safe and keeps_meaning(before, after))

    def _report_of(self, real: str) -> Report:
        return self._progress[real].draft.report if real in self._progress else self._checker.reports[real]

    def _progress_of(self, real: str) -> _Progress:
        if real not in self._progress:
            workspace = self._checker.workspace
            file, report = self._checker.files[real], self._checker.reports[real]
            paths = {workspace.disk.real(f.path): f.path for f in report.findings if f.is_in_other_file}
            documents = {key: workspace.disk.read(path) for key, path in {real: file.path, **paths}.items()}
            trials = self._trials.setdefault(real, Trials({} if self._examines_again else {(): report}, {}))
            self._progress[real] = _Progress(Draft(workspace, file, documents, trials))
        return self._progress[real]

    def _fixable(self, real: str, report: Report, unsafe: bool) -> list[Finding]:
        """The findings that have a proposed fix, and that no selection, comment or baseline hides."""
        fixable = [
            finding
            for finding in report.findings
            if finding.fix and (unsafe or finding.fix.safe) and finding.rule in self._checker.selected
            if not is_silenced(finding, report.suppressions)
        ]
        if not fixable or self._baselines is None:
            return fixable
        shown = [finding for finding in report.findings if not is_silenced(finding, report.suppressions)]
        # Of identical findings, a baseline accepts the first in the text.
        shown.sort(key=lambda finding: finding.span)
        new = set(self._baselines.unaccepted(self._checker.files[real].context.baseline_path, shown))
        return [finding for finding in fixable if finding in new]

    def _fixable_in(self, draft: Draft, unsafe: bool) -> list[Finding]:
        fixable = self._fixable(draft.file.real, draft.report, unsafe)
        return [finding for finding in fixable if draft.real_of(finding) in draft.documents]

    def _next_draft(self, progress: _Progress, unsafe: bool) -> Draft | None:
        """The draft with as many of its fixes as can be made together. The rest wait for the next round."""
        pending = self._fixable_in(progress.draft, unsafe)
        while pending and progress.trials_left:
            batch = list(_compatible(progress.draft, pending))
            if better := self._bisect(progress, batch, unsafe):
                return better
            refused = {(finding.path, finding.fix) for finding in batch}
            pending = [finding for finding in pending if (finding.path, finding.fix) not in refused]
        return None

    def _bisect(self, progress: _Progress, batch: list[Finding], unsafe: bool) -> Draft | None:
        """The draft with the whole batch, or else with the first half, or half of a half, that passes."""
        after = self._try_batch(progress, batch, unsafe)
        if after or len(batch) == 1 or not progress.trials_left:
            return after
        first, second = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        return self._bisect(progress, first, unsafe) or self._bisect(progress, second, unsafe)

    def _try_batch(self, progress: _Progress, batch: list[Finding], unsafe: bool) -> Draft | None:
        """A fix may uncover a fault, and pass only together with the fix for that."""
        base = after = progress.draft
        step = batch
        for _ in range(_MAX_CHAIN):
            if not step or not progress.trials_left:
                break
            progress.trials_left -= 1
            before, after = after, after.with_fixes(step)
            if self._is_acceptable(base, after, batch) and (unsafe or keeps_meaning(base, after)):
                return after
            uncovered = [
                f for f in self._fixable_in(after, unsafe) if not before.findings_at(after.locate(f), f.rule)
            ]
            step = list(_compatible(after, uncovered))
        return None

    def _is_acceptable(self, base: Draft, after: Draft, findings: list[Finding]) -> bool:
        """Whether the findings are gone, with no new fault or collision in their place."""
        if any(
            after.counterpart_of(finding, base.locate(finding)) for finding in findings
        ) or leaves_new_fault(base, after):
            return False
        rivals = self._collisions.collision(base, after) if self._collisions else None
        for rival in rivals or ():
            self._waiting.setdefault(rival, {})[base.file.real] = None
        return rivals is None


def changes_to_write(checker: Checker, baselines: Baselines | None, *, unsafe: bool) -> list[Change]:
    fixer = Fixer(checker, baselines, examines_again=True)
    fixer.fix(checker.reports, unsafe=False)
    if unsafe:
        fixer.fix(checker.reports, unsafe=True)
    return fixer.changes()


def trials_alone(
    checker: Checker, baselines: Baselines | None, file: SkillFile, report: Report
) -> Trials | None:
    """Tries a skill's fixes as if it had no neighbours, so that `with_tested_fixes` can reuse the trials."""
    alone, trials = Checker(checker.workspace, checker.selected), dict[str, Trials]()
    alone.files[file.real], alone.reports[file.real] = file, report
    fixer = Fixer(alone, baselines, trials, allows_collisions=True)
    for unsafe in (False, True):
        fixer.fix(alone.reports, unsafe=unsafe, only_tests=True)
    return trials.get(file.real)


def with_tested_fixes(
    checker: Checker, baselines: Baselines | None, findings: list[Finding], trials: dict[str, Trials]
) -> list[Finding]:
    """The findings, keeping only the fixes that `--fix` would make, each marked safe or unsafe as tested."""
    fixer = Fixer(checker, baselines, trials)
    fixer.fix(checker.reports, unsafe=False, only_tests=True)
    safely = fixer.fixed()
    fixer.fix(checker.reports, unsafe=True, only_tests=True)
    fixed = {finding for finding in fixer.fixed() if checker.workspace.disk.may_write(finding.path)}
    return [
        f._replace(fix=f.fix._replace(safe=f in safely) if f in fixed else None) if f.fix else f
        for f in findings
    ]


def _compatible(draft: Draft, findings: list[Finding]) -> Iterator[Finding]:
    """The findings whose fixes do not touch those of earlier ones."""
    taken: dict[str, list[Span]] = {}
    for finding in findings:
        assert finding.fix is not None
        others = taken.setdefault(draft.real_of(finding), [])
        spans = [edit.span for edit in finding.fix.edits]
        if not any(span.touches(other) for span in spans for other in others):
            others += spans
            yield finding
