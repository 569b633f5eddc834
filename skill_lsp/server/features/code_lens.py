"""A line above the skill: its command, how many targets load it, and the way to the preview."""

from lsprotocol import types

from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session
from skill_lsp.targets.registry import TARGETS


def code_lenses(session: Session, view: SkillView, params: types.CodeLensParams) -> list[types.CodeLens]:
    loading = sum(one.entry.status == "active" for one in [*view.chosen, *view.others])
    labels = [" ".join(view.commands) or "No command", f"Loads in {loading} of {len(TARGETS)} targets"]
    commands = [types.Command(label, "") for label in labels]
    if session.has_preview:
        commands.append(
            types.Command("Preview", "skill-lsp.showPreview", arguments=[params.text_document.uri])
        )
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    return [types.CodeLens(top, command) for command in commands]
