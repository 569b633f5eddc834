"""Rename."""

from lsprotocol import types

from skill_lsp.ide.rename.at_cursor import name_at, rename_at
from skill_lsp.ide.rename.result import Renaming
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session
from skill_lsp.server.uris import uri_of

_DOUBTFUL = "doubtful"
_ANNOTATIONS = {
    _DOUBTFUL: types.ChangeAnnotation(
        "May mean something else", needs_confirmation=True, description="Choose those that should change"
    )
}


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
    for note in renaming.notes:
        session.warn(note)
    return _as_edit(session, renaming)


def _as_edit(session: Session, renaming: Renaming) -> types.WorkspaceEdit:
    documents = session.documents
    doubtful = renaming.doubtful_edits if session.client.confirms_edits else {}
    changes = {documents.uris_for(one.path)[0]: one for one in [*renaming.edits, *doubtful]}
    certain = {
        uri: documents.positions(document).edits(renaming.edits.get(document, ()))
        for uri, document in changes.items()
    }
    if renaming.move is None and not doubtful:
        return types.WorkspaceEdit(changes=certain)
    steps: list[types.TextDocumentEdit | types.RenameFile] = []
    for uri, document in changes.items():
        offered = [
            types.AnnotatedTextEdit(_DOUBTFUL, edit.range, edit.new_text)
            for edit in documents.positions(document).edits(doubtful.get(document, ()))
        ]
        identifier = types.OptionalVersionedTextDocumentIdentifier(uri, documents.version(uri))
        steps.append(types.TextDocumentEdit(identifier, [*certain[uri], *offered]))
    if renaming.move:
        steps.append(types.RenameFile(uri_of(renaming.move.old), uri_of(renaming.move.new)))
    return types.WorkspaceEdit(document_changes=steps, change_annotations=_ANNOTATIONS if doubtful else None)
