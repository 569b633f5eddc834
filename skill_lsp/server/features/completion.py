"""Completion, in the form that the editor can take."""

import re
from itertools import islice

from lsprotocol import types

from skill_lsp.ide.completion.body import body_offers
from skill_lsp.ide.completion.header import header_offers
from skill_lsp.ide.completion.offers import Offer, OfferKind
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.server.markup import content
from skill_lsp.server.session import Session
from skill_lsp.text.lines import line_around

OPTIONS = types.CompletionOptions(trigger_characters=["$", "{", "/", "@", "(", "[", " "])
_MAX_OFFERS = 100
_KINDS: dict[OfferKind, types.CompletionItemKind] = {
    "key": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.Value,
    "choice": types.CompletionItemKind.EnumMember,
    "snippet": types.CompletionItemKind.Snippet,
    "placeholder": types.CompletionItemKind.Variable,
    "skill": types.CompletionItemKind.Module,
    "heading": types.CompletionItemKind.Reference,
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
}
_ITEM = "text_document.completion.completion_item"


def complete(session: Session, view: SkillView, params: types.CompletionParams) -> types.CompletionList:
    positions = session.positions(view.document)
    offset = positions.offset(params.position)
    found = header_offers(view, offset)
    offers: dict[str, Offer] = {}
    for offer in islice(body_offers(view, offset) if found is None else found, 10 * _MAX_OFFERS):
        offers.setdefault(offer.label, offer)
        if len(offers) == _MAX_OFFERS:
            break
    line = line_around(view.document.text, offset).of(view.document.text)
    indent = line[: len(line) - len(line.lstrip(" "))]
    has_snippets = session.capability(f"{_ITEM}.snippet_support")
    formats = session.capability(f"{_ITEM}.documentation_format")
    items = []
    for rank, offer in enumerate(offers.values()):
        text = offer.text or offer.label
        # An editor indents the lines of a snippet by itself.
        is_snippet = has_snippets and "\n" in text
        text = _as_snippet(text, offer.selected) if is_snippet else text.replace("\n", "\n" + indent)
        markup = Markup(is_markdown=types.MarkupKind.Markdown in (formats or ()))
        if offer.explain:
            offer.explain(markup)
        item = types.CompletionItem(
            label=offer.label,
            kind=_KINDS[offer.kind],
            detail=offer.detail,
            documentation=(content(markup) if formats else markup.text) if markup else None,
            sort_text=f"{rank:03}",
            text_edit=types.TextEdit(positions.range(offer.span), text),
            insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
        )
        items.append(item)
    # What is offered depends on what has been typed, so the editor must ask again.
    return types.CompletionList(is_incomplete=bool(items), items=items)


def _as_snippet(text: str, selected: str | None) -> str:
    parts = [
        re.sub(r"[$}\\]", r"\\\g<0>", part) for part in (text.rpartition(selected) if selected else [text])
    ]
    return f"{parts[0]}${{1:{parts[1]}}}{parts[2]}" if selected and parts[1] else "".join(parts)
