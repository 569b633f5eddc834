"""Quick fixes, comments that silence a finding, and all the safe fixes at once."""

from collections.abc import Iterator
from itertools import takewhile

from lsprotocol import types

from skill_lsp.document.source import Document
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.fixes.fixer import Fixer
from skill_lsp.lint.fixes.ignore_comment import suppressing_fix
from skill_lsp.server.publisher import diagnostic
from skill_lsp.server.session import Session
from skill_lsp.server.uris import path_of
from skill_lsp.text.edits import Edit, Fix, Span

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.skill-lsp"
OPTIONS = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _FIX_ALL])


def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    uri, snapshot = params.text_document.uri, session.index.current()
    if (path := path_of(uri)) is None:
        return None
    document, real = snapshot.disk.read(path), snapshot.disk.real(path)
    positions = session.positions(document)
    asked = positions.span(params.range)
    findings = [
        (owner, finding)
        for owner in snapshot.owners_of(path)
        for finding in snapshot.findings(owner)
        if snapshot.disk.real(finding.path) == real
    ]

    def is_wanted(kind: str) -> bool:
        return not params.context.only or any(
            f"{kind}.".startswith(only + ".") for only in params.context.only
        )

    def action(
        kind: str, fix: Fix, finding: Finding | None = None, is_preferred: bool | None = None
    ) -> Iterator[types.CodeAction]:
        if edits := positions.edits(fix.edits):
            yield types.CodeAction(
                title=fix.title,
                kind=kind,
                diagnostics=finding and [diagnostic(session, finding, positions)],
                is_preferred=is_preferred,
                edit=types.WorkspaceEdit(changes={uri: edits}),
            )

    actions: list[types.CodeAction] = []
    if is_wanted(_QUICK_FIX):
        here = [(owner, finding) for owner, finding in findings if finding.span.touches(asked)]
        fixer = Fixer(snapshot.checker)
        # One cause may have a finding for each severity, and their fixes are the same.
        for owner, finding in {finding.fix: (owner, finding) for owner, finding in here}.values():
            if fix := fixer.offer(owner, finding):
                actions += action(_QUICK_FIX, fix, finding, is_preferred=fix.safe)
        if not (document.undecodable or document.unreadable):
            comments = {
                suppressing_fix(document, f): f for owner, f in here if owner in snapshot.checker.files
            }
            for fix, finding in comments.items():
                if fix:
                    actions += action(_QUICK_FIX, fix, finding)
    if is_wanted(_FIX_ALL) and (fix := _fix_all(snapshot, path)):
        actions += action(_FIX_ALL, fix)
    return actions


def _fix_all(snapshot: Snapshot, path: str) -> Fix | None:
    """The safe fixes in one file, which is a skill or one of its other files."""
    fixer, real = Fixer(snapshot.checker), snapshot.disk.real(path)
    fixer.fix(snapshot.owners_of(path) & snapshot.checker.reports.keys(), unsafe=False)
    change = next((change for change in fixer.changes() if change.real == real), None)
    return change and Fix("Apply all of skill-lsp's safe fixes", (_difference(change.original, change.text),))


def _difference(document: Document, new: str) -> Edit:
    """Whole lines, so that no edit ends inside a CRLF, and as few as may be, so that the cursor stays."""
    before, after = document.text.splitlines(keepends=True), new.splitlines(keepends=True)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    start, end = (sum(map(len, lines)) for lines in (before[:head], before[: len(before) - tail]))
    return Edit(Span(start, end), "".join(after[head : len(after) - tail]))


def _shared(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))
