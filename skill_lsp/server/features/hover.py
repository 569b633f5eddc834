"""Hovers."""

from lsprotocol import types

from skill_lsp.ide.hover.at_cursor import explain
from skill_lsp.ide.view import SkillView
from skill_lsp.server.markup import content_of, markup_for
from skill_lsp.server.session import Session


def hover(session: Session, view: SkillView, params: types.HoverParams) -> types.Hover | None:
    positions = session.documents.positions(view.document)
    markup = markup_for(session.client.hover_format)
    span = explain(markup, view, positions.offset(params.position))
    return types.Hover(content_of(markup), positions.range(span)) if span else None
