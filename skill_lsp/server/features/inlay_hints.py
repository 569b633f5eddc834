"""The command after a skill's name, and the argument's name after its number."""

from collections.abc import Iterator

from lsprotocol import types

from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import argument_names
from skill_lsp.server.session import Session
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.text.edits import Span


def inlay_hints(session: Session, view: SkillView, params: types.InlayHintParams) -> list[types.InlayHint]:
    positions = session.positions(view.document)
    shown = positions.span(params.range)
    return [
        types.InlayHint(positions.position(offset), label, kind, padding_left=True)
        for offset, label, kind in _hints(view, shown)
        if shown.holds(offset)
    ]


def _hints(view: SkillView, shown: Span) -> Iterator[tuple[int, str, types.InlayHintKind]]:
    header = view.document.frontmatter
    if header and (pair := header.entries.get("name")) and view.commands:
        yield header.value_span(pair).end, " ".join(view.commands), types.InlayHintKind.Type
    names = {one.assignment.target: argument_names(one.skill) for one in view.expanders}
    for token, one in view.tokens:
        if token.kind == "index" and shown.holds(token.span.end):
            position, known = (
                position_of(token) - one.assignment.target.first_index,
                names[one.assignment.target],
            )
            if 0 <= position < len(known):
                yield token.span.end, known[position], types.InlayHintKind.Parameter
