"""Help text in the format that the editor prefers."""

from lsprotocol import types

from skill_lsp.ide.markup import Markup


def content(markup: Markup) -> types.MarkupContent:
    kind = types.MarkupKind.Markdown if markup.is_markdown else types.MarkupKind.PlainText
    return types.MarkupContent(kind, markup.text)
