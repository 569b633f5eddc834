"""Follows the editor's buffers."""

from lsprotocol import types

from skill_lsp.document.source import Document
from skill_lsp.server.buffers import Buffer
from skill_lsp.server.session import Session
from skill_lsp.server.uris import path_of
from skill_lsp.text.edits import Edit, apply_edits


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    opened = params.text_document
    if (path := path_of(opened.uri)) is not None:
        session.buffers[path] = Buffer(opened.uri, path, opened.text, opened.version)
        _take_in(session, session.buffers[path])


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    buffer = _buffer(session, params.text_document.uri)
    if buffer is None or params.text_document.version < buffer.version:
        return
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            span = session.positions(Document(buffer.path, buffer.text)).span(change.range)
            buffer.text = apply_edits(buffer.text, [Edit(span, change.text)])
        else:
            buffer.text = change.text
    buffer.version = params.text_document.version
    _take_in(session, buffer)


def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    if buffer := _buffer(session, params.text_document.uri):
        on_disk_change(session, [buffer.path])


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    if buffer := _buffer(session, params.text_document.uri):
        del session.buffers[buffer.path]
        session.index.close(buffer.path)


def on_disk_change(session: Session, paths: list[str]) -> None:
    session.index.notice(paths)
    for buffer in filter(None, map(session.buffers.get, paths)):
        before = buffer.content
        buffer.read_saved()
        if buffer.content != before:
            _take_in(session, buffer)


def _buffer(session: Session, uri: str) -> Buffer | None:
    return session.buffers.get(session.path_for(uri) or "")


def _take_in(session: Session, buffer: Buffer) -> None:
    session.index.set_text(buffer.path, buffer.content)
    session.publisher.expect_answer(buffer.path)
