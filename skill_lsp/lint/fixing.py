"""Applies a file's fixes, round after round, until none is left."""

from collections.abc import Iterable

from skill_lsp.document.edits import Edit, Fix, apply_edits
from skill_lsp.document.source import Document
from skill_lsp.lint.examine import Report, examine
from skill_lsp.resolver.workspace import SkillFile, Workspace

_MAX_ROUNDS = 50


def fixed_text(workspace: Workspace, file: SkillFile, document: Document, *, unsafe: bool = False) -> str:
    """The text with every fix made. If the fixes do not settle, or would cost a target the skill, none is."""
    original = document.text
    first = report = examine(workspace, file, document)
    for _ in range(_MAX_ROUNDS):
        edits = _compatible(fixes_due(report, unsafe=unsafe))
        if not edits:
            pairs = zip(first.summaries[: len(file.seats)], report.summaries, strict=False)
            is_worse = any(old and new and new.rejection and not old.rejection for old, new in pairs)
            return original if is_worse else document.text
        document = Document(file.path, apply_edits(document.text, edits))
        report = examine(workspace, file, document)
    return original


def fixes_due(report: Report, *, unsafe: bool) -> list[Fix]:
    """Those in the skill's own file that no comment silences."""
    return [
        finding.fix
        for finding in report.findings
        if finding.fix and (unsafe or finding.fix.safe) and not finding.is_in_companion
        if not any(suppression.silences(finding) for suppression in report.suppressions)
    ]


def _compatible(fixes: Iterable[Fix]) -> list[Edit]:
    """The edits of as many whole fixes as do not touch each other. The rest wait for the next round."""
    taken: list[Edit] = []
    for fix in fixes:
        if not any(
            edit.span.start <= other.span.end and other.span.start <= edit.span.end
            for edit in fix.edits
            for other in taken
        ):
            taken += fix.edits
    return taken
