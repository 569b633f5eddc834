"""Completion and hover in a plugin's manifest, its hooks or a marketplace, from their schemas."""

import json
import re
from collections.abc import Iterator
from functools import partial

from skill_lsp.document.json.cursor import JsonCursor, cursor_at
from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, joined
from skill_lsp.ide.completion.offers import Offer
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.resolver.ignore import NEVER_ENTERED
from skill_lsp.targets.schema import Field
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import series


class ManifestView(NamedTuple):
    document: Document
    # For each target that reads the file.
    schemas: dict[Target, Field]
    # Where its paths start.
    folder: str
    disk: Disk

    def fields_at(self, path: tuple[str | int, ...]) -> dict[Target, Field]:
        return {target: field for target, schema in self.schemas.items() if (field := schema.at(path))}


def manifest_view(snapshot: Snapshot, path: str) -> ManifestView | None:
    """None unless the file is a manifest."""
    disk, publications = snapshot.disk, snapshot.workspace.layout.publications
    file = snapshot.checker.files.get(disk.real(path))
    if file is None or not file.readers:
        return None
    owners = [
        (target, one.folder, [one.manifest]) for target, one in publications.marketplaces_above(file.path)
    ]
    owners += [(target, one.folder, one.files) for target, one in publications.plugins_above(file.path)]
    found = [
        (target, manifest.kind.schema, folder)
        for target, folder, manifests in owners
        for manifest in manifests
        if disk.real(manifest.path) == file.real
    ]
    schemas = {target: schema for target, schema, _ in found}
    return ManifestView(disk.read(path), schemas, found[0][2], disk) if found else None


def explain_in_manifest(markup: Markup, view: ManifestView, offset: int) -> Span | None:
    """Write the help for the key or the value at the cursor, and give its span."""
    cursor = cursor_at(view.document.text, offset)
    if cursor is None or cursor.span.start == cursor.span.end:
        return None
    path = (*cursor.path, cursor.span.of(view.document.text).strip('"')) if cursor.is_key else cursor.path
    while path and isinstance(path[-1], int):
        path = path[:-1]
    if path:
        _explain(view, path, markup)
    return cursor.span if markup else None


def _explain(view: ManifestView, path: tuple[str | int, ...], markup: Markup) -> None:
    """Targets that share a manifest can mean different things by one key."""
    fields = {target: field for target, field in view.fields_at(path).items() if field.help}
    titles: dict[str, list[str]] = {}
    for target, field in fields.items():
        titles.setdefault(field.help, []).append(target.title)
    for text, who in titles.items():
        markup.say(text if len(view.schemas) == 1 else f"{text} ({series(who)})", title=str(path[-1]))
    if examples := next((field.examples for field in fields.values()), None):
        markup.verbatim(f"{json.dumps(path[-1])}: {json.dumps(examples[0])}", "json")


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
                yield offer._replace(kind="key", explain=partial(_explain, view, (*cursor.path, name)))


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
