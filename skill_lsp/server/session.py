"""One editor's connection, and all that the server keeps for it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from skill_lsp import __version__
from skill_lsp.ide.manifests import ManifestView, manifest_view
from skill_lsp.ide.names import SubagentView, subagent_view
from skill_lsp.ide.view import SkillView, Views
from skill_lsp.server.client import Client, Options
from skill_lsp.server.documents import Documents
from skill_lsp.server.index import Index
from skill_lsp.server.loop import Loop
from skill_lsp.server.positions import UNITS
from skill_lsp.server.progress import ProgressBar
from skill_lsp.server.publisher import Publisher
from skill_lsp.server.transport import AnsweringProtocol, tolerant_converter
from skill_lsp.server.waiting import NEED_EVERY_SKILL, WaitingRequests

_MODEL_CHANGED = "skill-lsp/modelChanged"
# After the first time, indexing fewer skills than this shows no progress: it ends too soon to be seen.
_MIN_SKILLS_FOR_PROGRESS = 500

_log = logging.getLogger(__name__)


class Session(LanguageServer):
    protocol: AnsweringProtocol
    # These two are set by `connect`, before any other request is handled.
    client: Client
    publisher: Publisher

    def __init__(self) -> None:
        self.converter = tolerant_converter()
        super().__init__(
            "skill-lsp",
            __version__,
            types.TextDocumentSyncKind.Full,
            protocol_cls=AnsweringProtocol,
            converter_factory=lambda: self.converter,
        )
        self.loop = Loop()
        self.index = Index(self.loop, self)
        self.documents = Documents(self.index)
        self.options = Options()
        self._views: Views | None = None
        self._waiting = WaitingRequests(self.protocol)
        self._progress = ProgressBar(self)
        self._has_indexed = False

    def connect(self, client: Client) -> None:
        self.client = client
        self.documents.unit = UNITS[self.workspace.position_encoding or "utf-16"]
        self.publisher = Publisher(self, client, self.loop, self.index, self.documents)

    def receive(self, body: bytes) -> None:
        if (message := self.protocol.parse(body)) is None:
            return
        method = message.get("method")
        self._waiting.drop_outdated(message)
        if self.documents.edited and method != types.TEXT_DOCUMENT_DID_CHANGE:
            # Edits that come in a burst are checked once, but before anything that follows them.
            with self.logging_failures():
                self.publisher.publish_edited()
        if method in NEED_EVERY_SKILL and self.index.is_building:
            self._waiting.add(message)
        else:
            self.protocol.dispatch(message)

    @contextmanager
    def logging_failures(self) -> Iterator[None]:
        """A bug then costs one answer, and not the server."""
        try:
            yield
        except BrokenPipeError:
            raise SystemExit(1) from None
        except JsonRpcException:
            raise
        except Exception:
            _log.exception("skill-lsp hit a bug, and keeps running")

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls would show a pop-up. A request's error is in its answer, and a failure is logged already."""

    def warn(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def view(self, uri: str) -> SkillView | None:
        """None unless the file is a skill."""
        if (path := self.documents.path_for(uri)) is None:
            return None
        snapshot = self.index.current()
        self._views = self._views or Views(snapshot)
        return self._views.get(path)

    def subagent_view(self, uri: str) -> SubagentView | None:
        path = self.documents.path_for(uri)
        return subagent_view(self.index.current(), path) if path else None

    def manifest_view(self, uri: str) -> ManifestView | None:
        path = self.documents.path_for(uri)
        return manifest_view(self.index.current(), path) if path else None

    def on_changed(self, files: set[str], *, is_new_snapshot: bool) -> None:
        self._views = None
        self.publisher.mark_due(files, with_all_shown=is_new_snapshot)
        if self.options.change_notifications and (files or is_new_snapshot):
            self.loop.schedule(self._notify_of_change)

    def on_progress(self, done: int, total: int) -> None:
        if self.client.shows_progress and (not self._has_indexed or total >= _MIN_SKILLS_FOR_PROGRESS):
            self._progress.report(done, total)

    def on_indexed(self) -> None:
        self._has_indexed = True
        self._progress.end()
        self._waiting.dispatch_all()

    def _notify_of_change(self) -> None:
        self.protocol.notify(_MODEL_CHANGED, {})
