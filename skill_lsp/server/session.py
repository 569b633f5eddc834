"""One editor's connection, and all that the server keeps for it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified, JsonRpcException
from pygls.lsp.server import LanguageServer

from skill_lsp import __version__
from skill_lsp.document.source import Document
from skill_lsp.ide.view import SkillView, Views
from skill_lsp.server.buffers import Buffer
from skill_lsp.server.index import Index
from skill_lsp.server.loop import Loop
from skill_lsp.server.positions import UNITS, Positions
from skill_lsp.server.progress import Progress
from skill_lsp.server.protocol import Protocol
from skill_lsp.server.publisher import Publisher
from skill_lsp.server.uris import path_of, uri_of
from skill_lsp.text.edits import Span
from skill_lsp.text.units import Unit

# These need every skill. They wait for indexing without holding up other messages.
_WORKSPACE_WIDE = (types.TEXT_DOCUMENT_REFERENCES, types.TEXT_DOCUMENT_RENAME, types.WORKSPACE_SYMBOL)
# Indexing fewer skills than this is over before progress could be seen, so only the first time is shown.
_WORTH_SHOWING = 500

_log = logging.getLogger(__name__)


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        super().__init__("skill-lsp", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
        self.loop = Loop()
        self.index = Index(self.loop, self)
        self.publisher = Publisher(self)
        self.buffers: dict[str, Buffer] = {}
        # The editor has the command `skill-lsp.showPreview`.
        self.has_preview = False
        self._views = Views()
        self._progress = Progress(self)
        self._has_indexed = False
        self._waiting: list[dict[str, Any]] = []

    def receive(self, body: bytes) -> None:
        if (message := self.protocol.parse(body)) is None:
            return
        method = message.get("method")
        if method == types.TEXT_DOCUMENT_DID_CHANGE:
            self._drop_waiting_positions()
        else:
            # Edits that come in a burst are checked once, but before anything that follows them.
            with self.contained():
                self.publisher.publish_edited()
        if method in _WORKSPACE_WIDE and self.index.is_building:
            self._waiting.append(message)
        else:
            self.protocol.dispatch(message)

    @contextmanager
    def contained(self) -> Iterator[None]:
        """A failure is logged, and costs only the answer that met it."""
        try:
            yield
        except BrokenPipeError:
            raise SystemExit(1) from None
        except JsonRpcException:
            raise
        except Exception:
            _log.exception("skill-lsp met a bug, and carries on")

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would show a pop-up. A request's error is in its answer, and a failure is logged already."""

    def capability(self, path: str) -> Any:
        """What the editor declared under a dotted path, or None."""
        declared: object = self.client_capabilities
        for name in path.split("."):
            declared = getattr(declared, name, None)
        return declared

    def tell(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def path_for(self, uri: str) -> str | None:
        """An open file keeps the path that it was opened with, which also saves asking the disk."""
        opened = next((buffer for buffer in self.buffers.values() if buffer.uri == uri), None)
        return opened.path if opened else path_of(uri)

    def view(self, uri: str) -> SkillView | None:
        """None unless the file is a skill."""
        path = self.path_for(uri)
        return self._views.get(self.index.current(), path) if path else None

    @property
    def unit(self) -> Unit:
        return UNITS[self.workspace.position_encoding or "utf-16"]

    def positions(self, file: str | Document) -> Positions:
        document = self.index.current().disk.read(file) if isinstance(file, str) else file
        buffer = self.buffers.get(document.path)
        return Positions(document, self.unit, shows_bom=bool(buffer and buffer.shows_bom))

    def uris_for(self, path: str) -> list[str]:
        """An open file is known to the editor by the URIs that it was opened with."""
        disk = self.index.current().disk
        real = disk.real(path)
        return [buffer.uri for buffer in self.buffers.values() if disk.real(buffer.path) == real] or [
            uri_of(path)
        ]

    def location(self, path: str, span: Span) -> types.Location:
        return types.Location(self.uris_for(path)[0], self.positions(path).range(span))

    def refresh_decorations(self) -> None:
        """An editor asks again by itself only after an edit to the same file."""
        if self.capability("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
        if self.capability("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        if self.capability("workspace.semantic_tokens.refresh_support"):
            self.workspace_semantic_tokens_refresh(None)

    def on_findings_changed(self, owners: set[str], *, is_all: bool) -> None:
        self._views.clear()
        self.publisher.mark_due(owners, is_all=is_all)

    def on_progress(self, done: int, total: int) -> None:
        if self.capability("window.work_done_progress") and (
            not self._has_indexed or total >= _WORTH_SHOWING
        ):
            self._progress.report(done, total)

    def on_indexed(self) -> None:
        self._has_indexed = True
        self._progress.end()
        while self._waiting:
            self.protocol.dispatch(self._waiting.pop(0))

    def _drop_waiting_positions(self) -> None:
        for message in [waiting for waiting in self._waiting if waiting["method"] != types.WORKSPACE_SYMBOL]:
            self._waiting.remove(message)
            self.protocol.refuse(message, JsonRpcContentModified())
