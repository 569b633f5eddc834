"""Completion, in the form that the editor can take."""

import re

from lsprotocol import types

from skill_lsp.ide.completion.at_cursor import offers_at
from skill_lsp.ide.completion.manifest import offers_in_manifest
from skill_lsp.ide.completion.offers import Offer, OfferKind
from skill_lsp.ide.manifests import ManifestView
from skill_lsp.ide.names import SubagentView
from skill_lsp.ide.view import SkillView
from skill_lsp.server.client import Client
from skill_lsp.server.markup import content_of, markup_for
from skill_lsp.server.session import Session
from skill_lsp.text.lines import line_around

OPTIONS = types.CompletionOptions(trigger_characters=["$", "{", "/", "@", "(", "[", " ", "-", "|", '"'])
_SUGGEST = types.Command("Suggest", "editor.action.triggerSuggest", arguments=[{"auto": True}])
_BY_TYPING = (
    types.CompletionTriggerKind.TriggerCharacter,
    types.CompletionTriggerKind.TriggerForIncompleteCompletions,
)
_Kind = types.CompletionItemKind
_KINDS: dict[OfferKind, types.CompletionItemKind] = {
    "key": _Kind.Property,
    "value": _Kind.Value,
    "choice": _Kind.EnumMember,
    "snippet": _Kind.Snippet,
    "placeholder": _Kind.Variable,
    "skill": _Kind.Module,
    "file": _Kind.File,
    "folder": _Kind.Folder,
    "heading": _Kind.Reference,
}
_BASIC_KINDS = _KINDS | {"choice": _Kind.Value, "folder": _Kind.File}


def complete(
    session: Session, view: SkillView | SubagentView | ManifestView, params: types.CompletionParams
) -> types.CompletionList:
    client, options, positions = session.client, session.options, session.documents.positions(view.document)
    offset = positions.offset(params.position)
    line_start = line_around(view.document.text, offset).start
    kinds = _KINDS if client.has_all_completion_kinds else _BASIC_KINDS
    trigger = params.context.trigger_character if params.context else None
    if isinstance(view, ManifestView):
        # After a bracket or a space, Enter should start a line and not accept a suggestion.
        offers = offers_in_manifest(view, offset) if trigger in (None, '"', "/") else []
    elif trigger == '"':
        offers = []
    else:
        is_asked = params.context is None or params.context.trigger_kind not in _BY_TYPING
        offers = offers_at(view, offset, is_asked=is_asked, with_link_targets=options.link_completions)
    items = []
    for rank, offer in enumerate(offers):
        text = offer.text or offer.label
        before = view.document.text[line_start : offer.span.start]
        indent = before.removesuffix(before.lstrip(" "))
        # An editor indents the lines of a snippet by itself.
        is_snippet = client.has_snippets and "\n" in text
        text = _as_snippet(text, offer.selected) if is_snippet else text.replace("\n", "\n" + indent)
        item = types.CompletionItem(
            label=offer.label,
            kind=kinds[offer.kind],
            detail=offer.detail,
            documentation=_documentation(offer, client),
            sort_text=f"{rank:03}",
            filter_text=offer.filter_text,
            command=_SUGGEST if offer.opens_more and options.trigger_suggest else None,
            text_edit=types.TextEdit(positions.range(offer.span), text),
            insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
        )
        items.append(item)
    # What is offered depends on what has been typed, so the editor must ask again.
    return types.CompletionList(is_incomplete=bool(items), items=items)


def _documentation(offer: Offer, client: Client) -> types.MarkupContent | str | None:
    markup = markup_for(client.completion_format)
    if offer.explain:
        offer.explain(markup)
    if not markup:
        return None
    return content_of(markup) if client.completion_format else markup.text


def _as_snippet(text: str, selected: str | None) -> str:
    parts = [
        re.sub(r"[$}\\]", r"\\\g<0>", part) for part in (text.rpartition(selected) if selected else [text])
    ]
    return f"{parts[0]}${{1:{parts[1]}}}{parts[2]}" if selected and parts[1] else "".join(parts)
