"""Completion in a plugin's manifest, its hooks or a marketplace, from their schemas."""

import json
import re
from collections.abc import Iterator
from functools import partial

from skill_lsp.document.json.cursor import JsonCursor, cursor_at
from skill_lsp.files.paths import is_within, joined
from skill_lsp.ide.completion.offers import Offer
from skill_lsp.ide.hover.manifest import explain_manifest_key
from skill_lsp.ide.manifests import ManifestView
from skill_lsp.resolver.ignore import NEVER_ENTERED
from skill_lsp.targets.schema import Field
from skill_lsp.text.edits import Span


def offers_in_manifest(view: ManifestView, offset: int) -> list[Offer]:
    """One for each label, and none after a closing quote."""
    cursor = cursor_at(view.document.text, offset)
    if cursor is None or re.fullmatch(r'".*"', view.document.text[cursor.span.start : offset]):
        return []
    offers = _keys(view, cursor) if cursor.is_key else _values(view, cursor, offset)
    return list({offer.label: offer for offer in offers}.values())


def _keys(view: ManifestView, cursor: JsonCursor) -> Iterator[Offer]:
    """Those that are required come first. A key that has no value yet gets an empty one."""
    rest = view.document.text[cursor.span.end :].lstrip()
    comma = "," if rest.startswith('"') else ""
    for holder in view.fields_at(cursor.path).values():
        for name in sorted(holder.properties, key=lambda name: name not in holder.required):
            if name not in cursor.other_keys:
                value = "" if rest.startswith(":") else f": {_empty_value(holder.properties[name])}{comma}"
                offer = _offer(view, cursor, name, json.dumps(name) + value)
                yield offer._replace(
                    kind="key", explain=partial(explain_manifest_key, view, (*cursor.path, name))
                )


def _empty_value(field: Field) -> str:
    example = field.examples[0]
    return json.dumps(example if isinstance(example, int) else type(example)())


def _values(view: ManifestView, cursor: JsonCursor, offset: int) -> Iterator[Offer]:
    for field in view.fields_at(cursor.path).values():
        words = [(word, json.dumps(word)) for word in field.words]
        switches = [(word, word) for word in ("true", "false") if "boolean" in field.types]
        yield from (_offer(view, cursor, *choice) for choice in (*words, *switches))
    named = tuple(cursor.path[:-1] if cursor.path and isinstance(cursor.path[-1], int) else cursor.path)
    if any(_takes_path(field) for field in view.fields_at(named).values()):
        yield from _paths(view, cursor, view.document.text[cursor.span.start : offset].strip('"'))


def _takes_path(field: Field) -> bool:
    example = field.examples[0] if field.examples else None
    first = example[0] if isinstance(example, list) else example
    return isinstance(first, str) and first.startswith("./")


def _paths(view: ManifestView, cursor: JsonCursor, typed: str) -> Iterator[Offer]:
    above = typed.rpartition("/")[0] if typed.startswith("./") else "."
    folder = joined(view.folder, above)
    if "\0" in above or not is_within(folder, view.folder):
        return
    for name in sorted(view.disk.names(folder).difference(NEVER_ENTERED)):
        path = f"{above}/{name}"
        offer = _offer(view, cursor, path, json.dumps(path, ensure_ascii=False))
        yield offer._replace(kind="file" if view.disk.is_file(f"{folder}/{name}") else "folder")


def _offer(view: ManifestView, cursor: JsonCursor, label: str, text: str) -> Offer:
    """An editor matches what it replaces, so an opening quote that is there already is left in place."""
    (start, end), written = cursor.span, cursor.span.of(view.document.text)
    if written.startswith('"') and text.startswith('"'):
        return Offer(label, "choice", Span(start + 1, end), text[1:])
    return Offer(label, "choice", cursor.span, text)
