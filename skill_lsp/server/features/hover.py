"""Hovers."""

from lsprotocol import types

from skill_lsp.ide.hover.at_cursor import explain
from skill_lsp.ide.hover.manifest import explain_in_manifest
from skill_lsp.ide.manifests import ManifestView
from skill_lsp.ide.view import SkillView
from skill_lsp.server.markup import content_of, markup_for
from skill_lsp.server.session import Session


def hover(session: Session, view: SkillView | ManifestView, params: types.HoverParams) -> types.Hover | None:
    positions = session.documents.positions(view.document)
    markup = markup_for(session.client.hover_format)
    offset = positions.offset(params.position)
    span = (
        explain_in_manifest(markup, view, offset)
        if isinstance(view, ManifestView)
        else explain(markup, view, offset)
    )
    return types.Hover(content_of(markup), positions.range(span)) if span else None
