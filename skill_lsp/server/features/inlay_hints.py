"""Inlay hints."""

from lsprotocol import types

from skill_lsp.ide.labels import inline_labels
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session

_KINDS = {"command": types.InlayHintKind.Type, "argument": types.InlayHintKind.Parameter}


def inlay_hints(session: Session, view: SkillView, params: types.InlayHintParams) -> list[types.InlayHint]:
    positions = session.documents.positions(view.document)
    return [
        types.InlayHint(positions.position(label.offset), label.text, _KINDS[label.kind], padding_left=True)
        for label in inline_labels(view, positions.span(params.range))
    ]
