"""Sends diagnostics. They are worked out at the moment of sending, so none is ever stale."""

from itertools import islice

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.severity import Severity
from skill_lsp.server.client import Client
from skill_lsp.server.documents import Documents
from skill_lsp.server.index import Index
from skill_lsp.server.loop import Loop
from skill_lsp.server.positions import Positions
from skill_lsp.text.records import NamedTuple

_SEVERITIES: dict[Severity, types.DiagnosticSeverity] = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}
_FILES_PER_BATCH = 5
# More closed files than this wait while the user types, since the editor would be slow to take them in.
_MAX_FILES_WHILE_TYPING = 100


class _Shown(NamedTuple):
    real: str
    # The diagnostics themselves would take a tenth of the server's memory.
    fingerprint: int


class Publisher:
    """Files are known by their real paths. Links can give one file several URIs."""

    def __init__(
        self, server: LanguageServer, client: Client, loop: Loop, index: Index, documents: Documents
    ) -> None:
        self._server = server
        self._client = client
        self._loop = loop
        self._index = index
        self._documents = documents
        self._due: set[str] = set()
        # What the editor has, by URI, and those URIs by file.
        self._shown: dict[str, _Shown] = {}
        self._uris: dict[str, tuple[str, ...]] = {}

    def mark_due(self, files: set[str], *, with_all_shown: bool) -> None:
        self._due |= files
        if with_all_shown:
            self._due.update(self._uris)
        self._loop.schedule(self._publish_batch)

    def publish_edited(self) -> None:
        """Each edit of a checked file gets an answer, even if its diagnostics stay the same."""
        snapshot = self._index.current()
        while self._documents.edited:
            buffer = self._documents.buffers.get(self._documents.edited.pop())
            if buffer and snapshot.is_checked(buffer.path):
                self._publish(snapshot, snapshot.disk.real(buffer.path), edited=buffer.uri)

    def diagnostic(self, finding: Finding, positions: Positions) -> types.Diagnostic:
        diagnostic = types.Diagnostic(
            range=positions.range(finding.span),
            message=finding.message,
            severity=_SEVERITIES[finding.severity],
            code=finding.rule,
            source="skill-lsp",
        )
        if finding.unnecessary and self._client.fades_diagnostics:
            diagnostic.tags = [types.DiagnosticTag.Unnecessary]
        if (related := finding.related) and self._client.has_related_information:
            location = self._documents.location(related.path, related.span)
            diagnostic.related_information = [types.DiagnosticRelatedInformation(location, related.label)]
        return diagnostic

    def _publish_batch(self) -> None:
        """Open files come first. The rest keep their old diagnostics until the snapshot is complete."""
        self.publish_edited()
        snapshot = self._index.current()
        if not snapshot.checker.sees_all:
            return
        files = self._due.intersection(map(snapshot.disk.real, self._documents.buffers))
        if not snapshot.is_complete:
            files = set(filter(snapshot.is_checked, files))
        if files:
            # An editor asks for its lenses, hints and colours again only after an edit to the same file.
            for method in self._client.refresh_requests:
                self._server.protocol.send_request(method)
        elif snapshot.is_complete and (snapshot.is_settled or len(self._due) <= _MAX_FILES_WHILE_TYPING):
            files = set(islice(self._due, _FILES_PER_BATCH))
            if len(self._due) > _MAX_FILES_WHILE_TYPING:
                # Each is read once, for its positions.
                snapshot.disk.drop_documents()
        if files:
            self._loop.schedule(self._publish_batch)
        for real in files:
            self._publish(snapshot, real)

    def _publish(self, snapshot: Snapshot, real: str, edited: str | None = None) -> None:
        """To the URIs whose diagnostics have changed, and to the one that was edited in any case."""
        self._due.discard(real)
        fresh = self._diagnostics(snapshot, real)
        changed = []
        # An old URI may be another spelling of a new one, so it is cleared first.
        for uri in self._uris.pop(real, ()):
            # If its link has been changed, the URI may show another file by now.
            if uri not in fresh and uri in self._shown and self._shown[uri].real == real:
                del self._shown[uri]
                changed.append(uri)
        if fresh:
            self._uris[real] = tuple(fresh)
        for uri, diagnostics in fresh.items():
            shown = _Shown(real, hash(tuple(map(_content_of, diagnostics))))
            if self._shown.get(uri) != shown:
                self._shown[uri] = shown
                changed.append(uri)
        if edited and edited not in changed:
            changed.append(edited)
        for uri in changed:
            params = types.PublishDiagnosticsParams(uri, fresh.get(uri, []), self._documents.version(uri))
            self._server.text_document_publish_diagnostics(params)

    def _diagnostics(self, snapshot: Snapshot, real: str) -> dict[str, list[types.Diagnostic]]:
        by_path: dict[str, list[Finding]] = {}
        for finding in snapshot.findings_in(real):
            by_path.setdefault(finding.path, []).append(finding)
        # Skills that reach an open file by different links would each repeat its findings.
        by_uri: dict[str, dict[object, types.Diagnostic]] = {}
        for path, findings in by_path.items():
            positions = self._documents.positions(path)
            own: dict[object, types.Diagnostic] = {
                (one.span, one.rule, one.severity, one.message): self.diagnostic(one, positions)
                for one in findings
            }
            for uri in self._documents.uris_for(path):
                by_uri.setdefault(uri, {}).update(own)
        return {uri: list(diagnostics.values()) for uri, diagnostics in by_uri.items()}


def _content_of(diagnostic: types.Diagnostic) -> str:
    """lsprotocol's types cannot be hashed."""
    where = diagnostic.range, diagnostic.tags, diagnostic.related_information
    return f"{diagnostic.code} {diagnostic.severity} {where} {diagnostic.message}"
