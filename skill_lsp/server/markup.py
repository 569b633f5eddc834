"""Help text in the format that the editor prefers."""

from lsprotocol import types

from skill_lsp.ide.markup import Markup


def markup_for(kind: types.MarkupKind | None) -> Markup:
    return Markup(is_markdown=kind == types.MarkupKind.Markdown)


def content_of(markup: Markup) -> types.MarkupContent:
    kind = types.MarkupKind.Markdown if markup.is_markdown else types.MarkupKind.PlainText
    return types.MarkupContent(kind, markup.text)
