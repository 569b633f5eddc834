"""Folds for the frontmatter, its keys, the body's sections and blocks of code."""

from lsprotocol import types

from skill_lsp.ide.outline import foldable_spans
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session


def folding_ranges(
    session: Session, view: SkillView, params: types.FoldingRangeParams
) -> list[types.FoldingRange]:
    positions, spans = session.documents.positions(view.document), foldable_spans(view.document)
    # A span's last character may be its line's ending.
    lines = {(positions.line(span.start), positions.line(span.end - 1)) for span in spans if span.end}
    return [types.FoldingRange(first, last) for first, last in sorted(lines) if last > first]
