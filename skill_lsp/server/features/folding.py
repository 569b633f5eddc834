"""Folds for the frontmatter, its keys, the body's sections and blocks of code."""

from lsprotocol import types

from skill_lsp.document.markdown.parser import code_regions
from skill_lsp.ide.outline import sections
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session
from skill_lsp.text.edits import Span


def folding_ranges(
    session: Session, view: SkillView, params: types.FoldingRangeParams
) -> list[types.FoldingRange]:
    document, positions = view.document, session.positions(view.document)
    spans = [
        Span(0, document.body.start),
        *(section.span for section in sections(document)),
        *(region.span for region in document.derived(code_regions).regions if region.is_block),
    ]
    # A span's last character may be its line's ending.
    lines = {(positions.line(span.start), positions.line(span.end - 1)) for span in spans if span.end}
    return [types.FoldingRange(first, last) for first, last in sorted(lines) if last > first]
