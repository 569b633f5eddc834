"""Definitions, references and links."""

import os
from collections.abc import Iterator
from urllib.parse import quote

from lsprotocol import types

from skill_lsp.document.markdown.headings import find_anchors
from skill_lsp.files.paths import name_of
from skill_lsp.ide.occurrences import (
    Occurrence,
    occurrence_at,
    of_arguments,
    of_files,
    of_skills,
    words_for,
)
from skill_lsp.ide.view import SkillView
from skill_lsp.server.session import Session
from skill_lsp.server.uris import uri_of
from skill_lsp.text.faults import FILE_START


def definition(
    session: Session, view: SkillView, params: types.DefinitionParams
) -> list[types.Location] | None:
    found = occurrence_at(view, session.positions(view.document).offset(params.position))
    if found is None:
        return None
    if found.kind == "file":
        if not os.path.isfile(found.key):
            return None
        span = (
            find_anchors(view.snapshot.disk.read(found.key)).get(found.anchor.lower())
            if found.anchor
            else None
        )
        return [session.location(found.key, span or FILE_START)]
    if found.kind == "skill":
        entries = (directory.entries.get(found.key) for directory in view.directories)
        return [session.location(entry.path, entry.name_span) for entry in entries if entry][:1]
    declarations = (other for other in of_arguments(view) if other.is_declaration and other.key == found.key)
    return [session.location(view.document.path, other.span) for other in declarations]


def references(
    session: Session, view: SkillView, params: types.ReferenceParams
) -> list[types.Location] | None:
    found = occurrence_at(view, session.positions(view.document).offset(params.position))
    if found is None:
        return None
    locations = []
    for holder, occurrences in _all_like(view, found):
        wanted = [one for one in occurrences if params.context.include_declaration or not one.is_declaration]
        if wanted:
            uri, positions = session.uris_for(holder.document.path)[0], session.positions(holder.document)
            locations += [types.Location(uri, positions.range(one.span)) for one in wanted]
    return locations


def document_links(
    session: Session, view: SkillView, params: types.DocumentLinkParams
) -> list[types.DocumentLink]:
    positions = session.positions(view.document)
    return [
        types.DocumentLink(positions.range(link.span), uri_of(link.key))
        for link in sorted(of_files(view))
        if link.key != view.document.path and os.path.exists(link.key)
    ]


def _all_like(view: SkillView, found: Occurrence) -> Iterator[tuple[SkillView, list[Occurrence]]]:
    if found.kind == "skill":
        for holder in view.texts_holding(words_for(view, found.key)):
            yield holder, list(of_skills(holder, found.key))
    elif found.kind == "file":
        name = name_of(found.key)
        for holder in view.texts_holding({name, quote(name, errors="replace")}):
            yield holder, [other for other in of_files(holder) if other.key == found.key]
    else:
        yield view, [other for other in of_arguments(view) if other.key == found.key]
