"""The fixes that an editor offers: one for each finding, comments that silence one, and all at once."""

from collections.abc import Iterable, Iterator, Mapping

from skill_lsp.document.source import Document
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.fixes.choices import choices_for
from skill_lsp.lint.fixes.fixer import Fixer
from skill_lsp.lint.fixes.ignore_comment import suppressing_fix
from skill_lsp.text.common_ends import common_ends
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.records import NamedTuple


class QuickFix(NamedTuple):
    fix: Fix
    finding: Finding


def findings_at(snapshot: Snapshot, path: str, span: Span) -> dict[Finding, str]:
    """The findings that touch the span, each with the skill that reports it."""
    return {
        finding: skill
        for finding, skill in snapshot.findings_in(path).items()
        if skill and finding.span.touches(span)
    }


def quick_fixes(snapshot: Snapshot, path: str, findings: Mapping[Finding, str]) -> Iterator[QuickFix]:
    """The findings' own fixes, and then the other changes that their remedies name."""
    fixer, document = Fixer(snapshot.checker, snapshot.baselines), snapshot.disk.read(path)
    # One cause may have a finding for each severity, and their fixes are the same.
    proposals = {finding.fix: finding for finding in findings if finding.fix}
    if not document.undecodable:
        proposals |= {fix: finding for finding in findings for fix in choices_for(document, finding)}
    for proposal, finding in proposals.items():
        if fix := fixer.offer(findings[finding], finding._replace(fix=proposal)):
            yield QuickFix(fix, finding)


def ignore_comments(document: Document, findings: Iterable[Finding]) -> list[QuickFix]:
    if document.undecodable or document.unreadable:
        return []
    comments = {suppressing_fix(document, finding): finding for finding in findings}
    return [QuickFix(comment, finding) for comment, finding in comments.items() if comment]


def fix_all(snapshot: Snapshot, path: str) -> Fix | None:
    """The safe fixes in one file, which is a skill or one of its other files."""
    fixer, real = Fixer(snapshot.checker, snapshot.baselines), snapshot.disk.real(path)
    fixer.fix(snapshot.skills_reporting_in(real), unsafe=False)
    change = next((change for change in fixer.changes() if change.real == real), None)
    return change and Fix("Apply all of skill-lsp's safe fixes", (_difference(change.original, change.text),))


def _difference(document: Document, new: str) -> Edit:
    """One edit of whole lines, which cannot split a CRLF. It is kept small so that the cursor stays put."""
    before, after = document.text.splitlines(keepends=True), new.splitlines(keepends=True)
    head, tail = common_ends(before, after)
    start, end = (sum(map(len, lines)) for lines in (before[:head], before[: len(before) - tail]))
    return Edit(Span(start, end), "".join(after[head : len(after) - tail]))
