"""Rename."""

from lsprotocol import types

from skill_lsp.files.paths import name_of
from skill_lsp.ide.rename.at_cursor import name_at, rename_at
from skill_lsp.ide.rename.result import Renaming
from skill_lsp.ide.view import SkillView
from skill_lsp.server.documents import Documents
from skill_lsp.server.session import Session
from skill_lsp.server.uris import uri_of
from skill_lsp.text.wording import code


def prepare_rename(
    session: Session, view: SkillView, params: types.PrepareRenameParams
) -> types.Range | None:
    positions = session.documents.positions(view.document)
    span = name_at(view, positions.offset(params.position))
    return positions.range(span) if span else None


def rename(session: Session, view: SkillView, params: types.RenameParams) -> types.WorkspaceEdit | None:
    offset = session.documents.positions(view.document).offset(params.position)
    renaming = rename_at(view, offset, params.new_name, can_move=session.client.moves_files)
    if renaming is None:
        return None
    if skipped := renaming.skipped_move:
        session.warn(f"This editor cannot rename folders. Rename {code(name_of(skipped.old))} yourself.")
    return _as_edit(session.documents, renaming)


def _as_edit(documents: Documents, renaming: Renaming) -> types.WorkspaceEdit:
    changes = {
        documents.uris_for(document.path)[0]: documents.positions(document).edits(edits)
        for document, edits in renaming.edits.items()
    }
    if renaming.move is None:
        return types.WorkspaceEdit(changes=changes)
    edits = [
        types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(uri, documents.version(uri)), own
        )
        for uri, own in changes.items()
    ]
    move = types.RenameFile(uri_of(renaming.move.old), uri_of(renaming.move.new))
    return types.WorkspaceEdit(document_changes=[*edits, move])
