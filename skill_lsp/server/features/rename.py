"""Renames an argument, or a skill with its folder and its mentions."""

from lsprotocol import types

from skill_lsp.files.paths import name_of
from skill_lsp.ide.mentions import SIGILS
from skill_lsp.ide.occurrences import Occurrence, occurrence_at
from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.rename.skill import Renaming, move_for, rename_argument, rename_skill
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session
from skill_lsp.server.uris import uri_of
from skill_lsp.text.edits import Span
from skill_lsp.text.wording import code


def prepare_rename(
    session: Session, view: SkillView, params: types.PrepareRenameParams
) -> types.Range | None:
    found = _renamable_at(session, view, params.position)
    if found is None:
        return None
    has_sigil = view.document.text[found.span.start] in SIGILS
    return session.positions(view.document).range(Span(found.span.start + has_sigil, found.span.end))


def rename(session: Session, view: SkillView, params: types.RenameParams) -> types.WorkspaceEdit | None:
    found = _renamable_at(session, view, params.position)
    if found is None:
        return None
    # An editor that does not prepare a rename may offer the sigil as part of the name.
    new = params.new_name.lstrip(SIGILS)
    if found.kind == "argument":
        return _as_edit(session, rename_argument(view, found.key, new))
    skill = session.view(uri_of(found.key)) if found.key != view.file.real else view
    if skill is None:
        raise Refusal(f"`{found.key}` is outside the workspace. Open it to rename it.")
    operations = session.capability("workspace.workspace_edit.resource_operations") or ()
    can_move = types.ResourceOperationKind.Rename in operations
    renaming = rename_skill(skill, new, can_move=can_move)
    if not can_move and (move := move_for(skill, new)):
        session.tell(f"This editor cannot rename folders. Rename {code(name_of(move.old))} yourself.")
    return _as_edit(session, renaming)


def _renamable_at(session: Session, view: SkillView, position: types.Position) -> Occurrence | None:
    found = occurrence_at(view, session.positions(view.document).offset(position))
    return found if found and found.kind in ("argument", "skill") else None


def _as_edit(session: Session, renaming: Renaming) -> types.WorkspaceEdit:
    changes = {
        session.uris_for(document.path)[0]: session.positions(document).edits(edits)
        for document, edits in renaming.edits.items()
    }
    if renaming.move is None:
        return types.WorkspaceEdit(changes=changes)
    versions = {buffer.uri: buffer.version for buffer in session.buffers.values()}
    edits = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, versions.get(uri)), edits)
        for uri, edits in changes.items()
    ]
    move = types.RenameFile(uri_of(renaming.move.old), uri_of(renaming.move.new))
    return types.WorkspaceEdit(document_changes=[*edits, move])
