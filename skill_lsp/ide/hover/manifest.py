"""The hover in a plugin's manifest, its hooks or a marketplace: what the schemas say of a key."""

import json

from skill_lsp.document.json.cursor import cursor_at
from skill_lsp.ide.manifests import ManifestView
from skill_lsp.ide.markup import Markup
from skill_lsp.text.edits import Span
from skill_lsp.text.wording import series


def explain_in_manifest(markup: Markup, view: ManifestView, offset: int) -> Span | None:
    """Write the help for the key or the value at the cursor, and give its span."""
    cursor = cursor_at(view.document.text, offset)
    if cursor is None or cursor.span.start == cursor.span.end:
        return None
    path = (*cursor.path, cursor.span.of(view.document.text).strip('"')) if cursor.is_key else cursor.path
    while path and isinstance(path[-1], int):
        path = path[:-1]
    if path:
        explain_manifest_key(view, path, markup)
    return cursor.span if markup else None


def explain_manifest_key(view: ManifestView, path: tuple[str | int, ...], markup: Markup) -> None:
    """Targets that share a manifest can mean different things by one key."""
    fields = {target: field for target, field in view.fields_at(path).items() if field.help}
    titles: dict[str, list[str]] = {}
    for target, field in fields.items():
        titles.setdefault(field.help, []).append(target.title)
    for text, who in titles.items():
        markup.say(text if len(view.schemas) == 1 else f"{text} ({series(who)})", title=str(path[-1]))
    if examples := next((field.examples for field in fields.values()), None):
        markup.verbatim(f"{json.dumps(path[-1])}: {json.dumps(examples[0])}", "json")
