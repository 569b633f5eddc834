"""Quick fixes, comments that silence a finding, and all the safe fixes at once."""

from collections.abc import Iterator
from itertools import takewhile

from lsprotocol import types

from skill_lsp.document.edits import Edit, Fix, Span
from skill_lsp.document.source import Document
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.fixing import fixed_text
from skill_lsp.lint.rules import RULE_IDS
from skill_lsp.lint.suppression import suppressing_fix
from skill_lsp.server.publisher import diagnostic
from skill_lsp.server.session import Session
from skill_lsp.server.uris import path_of
from skill_lsp.server.view import SkillView

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.skill-lsp"
OPTIONS = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _FIX_ALL])


def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction] | None:
    uri, snapshot = params.text_document.uri, session.index.current()
    if (path := path_of(uri)) is None:
        return None
    document, view, real = snapshot.disk.read(path), session.view(uri), snapshot.disk.real(path)
    positions = session.positions(document)
    asked = positions.span(params.range)
    findings = [
        finding
        for owner in snapshot.owners_of(path)
        for finding in snapshot.findings(owner)
        if snapshot.disk.real(finding.path) == real
    ]

    def is_wanted(kind: str) -> bool:
        return not params.context.only or any(
            f"{kind}.".startswith(only + ".") for only in params.context.only
        )

    def action(kind: str, fix: Fix, finding: Finding | None = None) -> Iterator[types.CodeAction]:
        if edits := positions.edits(fix.edits):
            yield types.CodeAction(
                title=fix.title,
                kind=kind,
                diagnostics=finding and [diagnostic(session, finding, positions)],
                is_preferred=fix.safe if finding and fix is finding.fix else None,
                edit=types.WorkspaceEdit(changes={uri: edits}),
            )

    actions: list[types.CodeAction] = []
    if is_wanted(_QUICK_FIX):
        here = [f for f in findings if f.span.start <= asked.end and asked.start <= f.span.end]
        offers = [(finding.fix, finding) for finding in here]
        if view and not (document.undecodable or document.unreadable):
            offers += [(suppressing_fix(document, f), f) for f in here if f.rule in RULE_IDS]
        # One cause may have a finding for each severity, and their fixes are the same.
        for fix, finding in {fix: finding for fix, finding in offers if fix}.items():
            actions += action(_QUICK_FIX, fix, finding)
    if view and is_wanted(_FIX_ALL) and _has_safe_fix(view):
        actions += action(_FIX_ALL, _fix_all(view))
    return actions


def _has_safe_fix(view: SkillView) -> bool:
    return any(f.fix and f.fix.safe for f in view.snapshot.checker.reports[view.file.real].findings)


def _fix_all(view: SkillView) -> Fix:
    fixed = fixed_text(view.snapshot.workspace, view.file, view.document)
    return Fix("Apply all of skill-lsp's safe fixes", (_difference(view.document, fixed),))


def _difference(document: Document, new: str) -> Edit:
    """Whole lines, so that no edit ends inside a CRLF, and as few as may be, so that the cursor stays."""
    before, after = document.text.splitlines(keepends=True), new.splitlines(keepends=True)
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    start, end = (sum(map(len, lines)) for lines in (before[:head], before[: len(before) - tail]))
    return Edit(Span(start, end), "".join(after[head : len(after) - tail]))


def _shared(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, first, second)))
