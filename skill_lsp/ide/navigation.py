"""Definitions, references and links."""

import os
from collections.abc import Iterator
from urllib.parse import quote

from skill_lsp.document.markdown.headings import find_anchors
from skill_lsp.document.source import Document
from skill_lsp.files.paths import name_of
from skill_lsp.ide.occurrences import Occurrence, is_placeholder, of_arguments, of_files
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.references.in_file import name_span
from skill_lsp.resolver.references.search import FileReferences, ReferenceSearch
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START


def definitions(view: SkillView, found: Occurrence) -> list[tuple[str, Span]]:
    """Each is a path, and a span in that file."""
    if found.kind == "file":
        if not os.path.isfile(found.key):
            return []
        anchors = find_anchors(view.snapshot.disk.read(found.key)) if found.anchor else {}
        return [(found.key, anchors.get(found.anchor.lower(), FILE_START))]
    if found.kind == "skill":
        entries = (directory.entries.get(found.key) for directory in view.directories)
        return [(entry.path, entry.name_span) for entry in entries if entry][:1]
    declarations = (other for other in of_arguments(view) if other.is_declaration and other.key == found.key)
    return [(view.document.path, other.span) for other in declarations]


def references_to(view: SkillView, found: Occurrence) -> Iterator[tuple[Document, list[Occurrence]]]:
    """File by file, with the declaration."""
    if found.kind == "skill":
        if skill := view.of_skill(found.key):
            if span := name_span(skill.document):
                yield skill.document, [Occurrence("skill", span, found.key, is_declaration=True)]
            for document, references, _ in skill_references(skill, reference_search(skill)):
                yield document, [Occurrence("skill", one.span, found.key) for one in references]
    elif found.kind == "file":
        name = name_of(found.key)
        for other in view.files_containing({name, quote(name, errors="replace")}):
            yield other.document, [link for link in of_files(other) if link.key == found.key]
    else:
        yield view.document, [use for use in of_arguments(view) if use.key == found.key]


def reference_search(view: SkillView) -> ReferenceSearch:
    snapshot = view.snapshot
    return ReferenceSearch(view.file, snapshot.skills, view.views.directories_of, snapshot.workspace.layout)


def skill_references(view: SkillView, search: ReferenceSearch) -> Iterator[FileReferences]:
    """What rename changes or offers, and what "find references" lists."""
    for found in search.run(view.snapshot.open_files):
        if found.owner and found.owner.path == found.document.path:
            other = SkillView(view.views, found.owner, found.document)
            kept = [one for one in found.references if not is_placeholder(other, one.span)]
            yield found._replace(references=kept)
        else:
            yield found


def working_links(view: SkillView) -> list[Occurrence]:
    """Those that lead to another file, which exists."""
    return [
        link for link in sorted(of_files(view)) if link.key != view.document.path and os.path.exists(link.key)
    ]
