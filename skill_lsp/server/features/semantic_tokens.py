"""Colours for what an agent will replace or run."""

import re

from lsprotocol import types

from skill_lsp.document.tokens import TokenKind
from skill_lsp.ide.highlights import highlights
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session

_TYPES = ["parameter", "variable", "macro", "operator"]
_TYPE_OF: dict[TokenKind, str] = {"variable": "variable", "shell": "macro", "escape": "operator"}
LEGEND = types.SemanticTokensLegend(token_types=_TYPES, token_modifiers=[])


def semantic_tokens(
    session: Session, view: SkillView, params: types.SemanticTokensParams
) -> types.SemanticTokens:
    positions = session.documents.positions(view.document)
    data: list[int] = []
    previous = types.Position(0, 0)
    for span, kind in highlights(view):
        for line in re.compile(r"[^\r\n]+").finditer(view.document.text, *span):
            start, end = positions.position(line.start()), positions.position(line.end())
            column = start.character - (previous.character if start.line == previous.line else 0)
            token_type = _TYPES.index(_TYPE_OF.get(kind, "parameter"))
            data += [start.line - previous.line, column, end.character - start.character, token_type, 0]
            previous = start
    return types.SemanticTokens(data)
