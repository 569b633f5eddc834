"""A line above the skill: its command, how many targets load it, the way to the preview, and its cost."""

from lsprotocol import types

from skill_lsp.ide.labels import cost_label, top_labels
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session


def code_lenses(session: Session, view: SkillView, params: types.CodeLensParams) -> list[types.CodeLens]:
    commands = [types.Command(label, "") for label in top_labels(view)]
    if session.options.preview:
        commands.append(
            types.Command("Preview", "skill-lsp.showPreview", arguments=[params.text_document.uri])
        )
    if cost := cost_label(view):
        commands.append(types.Command(cost, ""))
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    return [types.CodeLens(top, command) for command in commands]
