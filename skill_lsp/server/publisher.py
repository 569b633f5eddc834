"""Sends diagnostics. They are worked out at the moment of sending, so none is ever stale."""

from itertools import islice
from typing import TYPE_CHECKING

from lsprotocol import types

from skill_lsp.files.paths import name_of
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.lint.finding import Finding, Severity
from skill_lsp.resolver.config import CONFIG_FILES
from skill_lsp.server.positions import Positions

if TYPE_CHECKING:
    from skill_lsp.server.session import Session

_SEVERITIES: dict[Severity, types.DiagnosticSeverity] = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
_OWNERS_PER_TURN = 5


def diagnostic(session: "Session", finding: Finding, positions: Positions) -> types.Diagnostic:
    related = finding.related
    return types.Diagnostic(
        range=positions.range(finding.span),
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source="skill-lsp",
        tags=[types.DiagnosticTag.Unnecessary] if finding.unnecessary else None,
        related_information=related
        and [types.DiagnosticRelatedInformation(session.location(related.path, related.span), related.label)],
    )


class Publisher:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._due: set[str] = set()
        # The open files that have changed since the editor last heard of them.
        self._edited: set[str] = set()
        # What the editor has, by URI and then by owner.
        self._shown: dict[str, dict[str, list[types.Diagnostic]]] = {}
        self._uris: dict[str, list[str]] = {}

    def expect_answer(self, path: str) -> None:
        self._edited.add(path)

    def mark_due(self, owners: set[str], *, is_all: bool) -> None:
        """With `is_all`, any other owner is gone."""
        self._due.update(owners, self._uris if is_all else ())
        self._session.loop.schedule(self._publish_some)

    def publish_edited(self) -> None:
        if not self._edited:
            return
        snapshot = self._session.index.current()
        while self._edited:
            if buffer := self._session.buffers.get(self._edited.pop()):
                owners = snapshot.owners_of(buffer.path)
                sent = {uri for owner in owners for uri in self._publish(snapshot, owner)}
                is_served = (
                    any(map(snapshot.checker.is_skill, owners)) or name_of(buffer.path) in CONFIG_FILES
                )
                if is_served and buffer.uri not in sent:
                    self._send(buffer.uri)

    def _publish_some(self) -> None:
        self.publish_edited()
        snapshot = self._session.index.current()
        if snapshot.checker.unsettled or not snapshot.checker.sees_all:
            return
        in_view = {owner for path in self._session.buffers for owner in snapshot.owners_of(path)}
        if owners := self._due & in_view:
            self._session.refresh_decorations()
        elif snapshot.is_whole:
            owners = set(islice(self._due, _OWNERS_PER_TURN))
        if owners:
            self._session.loop.schedule(self._publish_some)
        for owner in owners:
            self._publish(snapshot, owner)

    def _publish(self, snapshot: Snapshot, owner: str) -> list[str]:
        """Gives the URIs whose diagnostics changed."""
        self._due.discard(owner)
        fresh = self._diagnostics(snapshot, owner)
        # A URI that is given up may be another spelling of a new one, so it is cleared first.
        uris = [*(uri for uri in self._uris.pop(owner, ()) if uri not in fresh), *fresh]
        if fresh:
            self._uris[owner] = list(fresh)
        changed = [uri for uri in uris if self._shown.get(uri, {}).get(owner) != fresh.get(uri)]
        for uri in changed:
            if uri in fresh:
                self._shown.setdefault(uri, {})[owner] = fresh[uri]
            else:
                del self._shown[uri][owner]
            self._send(uri)
        return changed

    def _diagnostics(self, snapshot: Snapshot, owner: str) -> dict[str, list[types.Diagnostic]]:
        by_path: dict[str, list[Finding]] = {}
        for finding in snapshot.findings(owner):
            by_path.setdefault(finding.path, []).append(finding)
        by_uri: dict[str, list[types.Diagnostic]] = {}
        for path, findings in by_path.items():
            positions = self._session.positions(path)
            diagnostics = [diagnostic(self._session, finding, positions) for finding in findings]
            for uri in self._session.uris_for(path):
                by_uri.setdefault(uri, []).extend(diagnostics)
        return by_uri

    def _send(self, uri: str) -> None:
        diagnostics = [one for owned in self._shown.get(uri, {}).values() for one in owned]
        if not diagnostics:
            self._shown.pop(uri, None)
        version = next(
            (buffer.version for buffer in self._session.buffers.values() if buffer.uri == uri), None
        )
        self._session.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, version)
        )
