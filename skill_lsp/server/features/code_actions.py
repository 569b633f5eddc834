"""Code actions, as edits or, for an editor that takes no edit in one, as commands."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from skill_lsp.ide.fixes import findings_at, fix_all, ignore_comments, quick_fixes
from skill_lsp.ide.refusal import Refusal
from skill_lsp.lint.finding import Finding
from skill_lsp.server.session import Session
from skill_lsp.text.edits import Fix

_QUICK_FIX = types.CodeActionKind.QuickFix.value
_FIX_ALL = f"{types.CodeActionKind.SourceFixAll.value}.skill-lsp"
OPTIONS = types.CodeActionOptions(code_action_kinds=[_QUICK_FIX, _FIX_ALL])
APPLY_FIX = "skill-lsp.applyFix"
# The client's own command.
_SHOW_RULE = "skill-lsp.showRule"


def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, snapshot = params.text_document.uri, session.index.current()
    if (path := session.documents.path_for(uri)) is None:
        return []
    positions = session.documents.positions(path)

    def editing(fix: Fix, kind: str) -> types.CodeAction:
        edit = types.WorkspaceEdit(changes={uri: positions.edits(fix.edits)})
        return types.CodeAction(fix.title, kind, edit=edit)

    def about(finding: Finding, action: types.CodeAction, *, is_preferred: bool = False) -> types.CodeAction:
        action.diagnostics = [session.publisher.diagnostic(finding, positions)]
        action.is_preferred = is_preferred if session.client.has_preferred_actions else None
        return action

    actions = []
    if _is_wanted(_QUICK_FIX, params):
        findings = findings_at(snapshot, path, positions.span(params.range))
        actions += [
            about(finding, editing(fix, _QUICK_FIX), is_preferred=fix.safe)
            for fix, finding in quick_fixes(snapshot, path, findings)
        ]
        # An editor selects the first action, so where there is no fix, Enter must not silence the finding.
        if session.options.rule_manuals and session.client.has_action_literals:
            by_rule = {finding.rule: finding for finding in findings}
            actions += [about(finding, _explaining(rule)) for rule, finding in by_rule.items()]
        comments = ignore_comments(snapshot.disk.read(path), findings)
        actions += [about(finding, editing(fix, _QUICK_FIX)) for fix, finding in comments]
    if _is_wanted(_FIX_ALL, params) and (everything := fix_all(snapshot, path)):
        actions.append(editing(everything, _FIX_ALL))
    return [action for action in actions if action.command or _has_edits(action)]


def _explaining(rule: str) -> types.CodeAction:
    title = f"Explain {rule}"
    return types.CodeAction(title, _QUICK_FIX, command=types.Command(title, _SHOW_RULE, arguments=[rule]))


def _has_edits(action: types.CodeAction) -> bool:
    """An edit to a BOM, which the editor hides, is left out."""
    return bool(action.edit and action.edit.changes and any(action.edit.changes.values()))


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
