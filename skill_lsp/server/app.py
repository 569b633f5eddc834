"""Puts the server together, and runs it on standard input and output."""

import gc
import logging
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skill_lsp.ide.refusal import Refusal
from skill_lsp.server.features import (
    code_actions,
    code_lens,
    commands,
    completion,
    folding,
    hover,
    inlay_hints,
    lifecycle,
    navigation,
    rename,
    semantic_tokens,
    symbols,
    sync,
    watching,
)
from skill_lsp.server.session import Session
from skill_lsp.server.transport import MaskingWriter, message_bodies

Handler = Callable[..., object]
ViewFinder = Callable[[Session, str], object]

# Each takes the session and the parameters.
_FOR_SESSION: dict[str, Handler] = {
    types.INITIALIZED: watching.register_watcher,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.change_settings,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: lifecycle.change_folders,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: watching.on_events,
    types.TEXT_DOCUMENT_DID_OPEN: sync.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: sync.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: sync.did_save,
    types.TEXT_DOCUMENT_DID_CLOSE: sync.did_close,
    types.WORKSPACE_SYMBOL: symbols.workspace_symbols,
}
# Each also takes the skill's view, and is not called for any other file.
_FOR_SKILL: dict[str, Handler] = {
    types.TEXT_DOCUMENT_INLAY_HINT: inlay_hints.inlay_hints,
    types.TEXT_DOCUMENT_CODE_LENS: code_lens.code_lenses,
    types.TEXT_DOCUMENT_REFERENCES: navigation.references,
    types.TEXT_DOCUMENT_DOCUMENT_LINK: navigation.document_links,
    types.TEXT_DOCUMENT_PREPARE_RENAME: rename.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: rename.rename,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: symbols.document_symbols,
    types.TEXT_DOCUMENT_FOLDING_RANGE: folding.folding_ranges,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: semantic_tokens.semantic_tokens,
}
# These also take the views of some other files.
_FOR_OTHER_FILES_TOO: dict[str, tuple[Handler, list[ViewFinder]]] = {
    types.TEXT_DOCUMENT_COMPLETION: (completion.complete, [Session.subagent_view, Session.manifest_view]),
    types.TEXT_DOCUMENT_DEFINITION: (navigation.definition, [Session.subagent_view]),
    types.TEXT_DOCUMENT_HOVER: (hover.hover, [Session.manifest_view]),
}
_OPTIONS = {
    types.TEXT_DOCUMENT_COMPLETION: completion.OPTIONS,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: semantic_tokens.LEGEND,
}
# The longest time, in seconds, that a new message waits for the indexing thread to release the GIL.
_SWITCH_INTERVAL = 0.0005
# A full collection goes through every skill, so it must be rare.
_COLLECTION_THRESHOLDS = (10_000, 10, 100)


def create_server() -> Session:
    session = Session()
    handlers = _FOR_SESSION | {method: partial(_on_skill, handler) for method, handler in _FOR_SKILL.items()}
    handlers |= {method: partial(_on_any_view, *entry) for method, entry in _FOR_OTHER_FILES_TOO.items()}
    handlers[types.INITIALIZE] = _initialize
    for method, handler in handlers.items():
        session.feature(method, _OPTIONS.get(method))(_guarded(session, handler))
    for name, command in commands.COMMANDS.items():
        session.command(name)(_guarded(session, command))
    return session


def serve() -> int:
    session = create_server()
    session.protocol.set_writer(MaskingWriter(sys.stdout.buffer), include_headers=False)
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    logging.getLogger("skill_lsp").addHandler(_EditorLog(session))
    sys.setswitchinterval(_SWITCH_INTERVAL)
    # The modules will never be garbage, and searching them for it would cause a pause.
    gc.freeze()
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    threading.Thread(target=_read, args=(session, sys.stdin.buffer), daemon=True).start()
    try:
        session.loop.run(session.logging_failures)
    except SystemExit as stop:
        return int(stop.code or 0)


def _initialize(session: Session, params: types.InitializeParams) -> None:
    """pygls works out the server's capabilities after this, so features can still be added."""
    lifecycle.initialize(session, params)
    method = types.TEXT_DOCUMENT_CODE_ACTION
    if session.client.has_action_literals:
        session.feature(method, code_actions.OPTIONS)(_guarded(session, code_actions.code_actions))
    elif session.client.applies_edits:
        session.feature(method)(_guarded(session, code_actions.code_action_commands))
        session.command(code_actions.APPLY_FIX)(_guarded(session, code_actions.apply_fix))


def _read(session: Session, stream: BinaryIO) -> None:
    try:
        for body in message_bodies(stream):
            session.loop.post(partial(session.receive, body))
    finally:
        session.loop.post(session.protocol.exit)


def _on_skill(handler: Handler, session: Session, params: Any) -> object:
    view = session.view(params.text_document.uri)
    return view and handler(session, view, params)


def _on_any_view(handler: Handler, finders: list[ViewFinder], session: Session, params: Any) -> object:
    uri = params.text_document.uri
    view = session.view(uri) or next(filter(None, (find(session, uri) for find in finders)), None)
    return view and handler(session, view, params)


def _guarded(session: Session, handler: Handler) -> Handler:
    def handle(*arguments: Any) -> object:
        with session.logging_failures():
            try:
                return handler(session, *arguments)
            except Refusal as refusal:
                raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed.value) from None
        return None

    return handle


class _EditorLog(logging.Handler):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def emit(self, record: logging.LogRecord) -> None:
        message = types.LogMessageParams(types.MessageType.Error, self.format(record))
        self._session.loop.post(partial(self._session.window_log_message, message))
