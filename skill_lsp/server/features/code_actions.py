"""Code actions, as edits or, for an editor that takes no edit in one, as commands."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from skill_lsp.ide.fixes import fix_all, quick_fixes
from skill_lsp.ide.refusal import Refusal
from skill_lsp.server.session import Session

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.skill-lsp"
OPTIONS = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _FIX_ALL])
APPLY_FIX = "skill-lsp.applyFix"


def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, snapshot = params.text_document.uri, session.index.current()
    if (path := session.documents.path_for(uri)) is None:
        return []
    positions = session.documents.positions(path)
    actions = []
    if _is_wanted(_QUICK_FIX, params):
        for fix, finding, is_preferred in quick_fixes(snapshot, path, positions.span(params.range)):
            action = types.CodeAction(
                fix.title,
                _QUICK_FIX,
                diagnostics=[session.publisher.diagnostic(finding, positions)],
                is_preferred=is_preferred if session.client.has_preferred_actions else None,
            )
            actions.append((action, positions.edits(fix.edits)))
    if _is_wanted(_FIX_ALL, params) and (everything := fix_all(snapshot, path)):
        actions.append((types.CodeAction(everything.title, _FIX_ALL), positions.edits(everything.edits)))
    for action, edits in actions:
        action.edit = types.WorkspaceEdit(changes={uri: edits})
    return [action for action, edits in actions if edits]


def code_action_commands(session: Session, params: types.CodeActionParams) -> list[types.Command]:
    uri = params.text_document.uri
    about = {"uri": uri, "version": session.documents.version(uri)}
    return [
        types.Command(action.title, APPLY_FIX, arguments=[about | {"edit": action.edit}])
        for action in code_actions(session, params)
    ]


def apply_fix(session: Session, request: Any = None, *_: object) -> None:
    """Runs one of `code_action_commands`."""
    if not (isinstance(request, dict) and {"uri", "edit"} <= request.keys()):
        raise JsonRpcInvalidParams("The command takes the argument that came with a code action.")
    if request.get("version") != session.documents.version(request["uri"]):
        raise Refusal("The file has changed since this fix was offered.")
    edit = session.converter.structure(request["edit"], types.WorkspaceEdit)
    session.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit))


def _is_wanted(kind: str, params: types.CodeActionParams) -> bool:
    only = params.context.only
    return not only or any(f"{kind}.".startswith(wanted + ".") for wanted in only)
