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
        session.documents.update(Buffer(opened.uri, path, opened.text, opened.version))


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    buffer = session.documents.buffer(params.text_document.uri)
    if buffer is None or params.text_document.version < buffer.version:
        return
    for change in params.content_changes:
        if isinstance(change, types.TextDocumentContentChangePartial):
            span = session.documents.positions(Document(buffer.path, buffer.text)).span(change.range)
            buffer.text = apply_edits(buffer.text, [Edit(span, change.text)])
        else:
            buffer.text = change.text
    buffer.version = params.text_document.version
    session.documents.update(buffer)


def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    if buffer := session.documents.buffer(params.text_document.uri):
        session.documents.changed_on_disk([buffer.path])


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    if buffer := session.documents.buffer(params.text_document.uri):
        session.documents.close(buffer)
