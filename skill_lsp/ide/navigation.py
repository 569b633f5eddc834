"""Definitions, references, links, and the workspace's skills by name."""

import os
from collections.abc import Iterator
from urllib.parse import quote

from skill_lsp.document.markdown.headings import find_anchors
from skill_lsp.document.source import Document
from skill_lsp.files.paths import name_of, parent, shown
from skill_lsp.ide.occurrences import Occurrence, is_placeholder, of_arguments, of_files
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.references.in_file import name_span
from skill_lsp.resolver.references.search import FileReferences, ReferenceSearch
from skill_lsp.resolver.search.ranking import ranked
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START
from skill_lsp.text.records import NamedTuple

_MAX_SKILLS = 200


class FoundSkill(NamedTuple):
    name: str
    path: str
    name_span: Span
    # From the top of the project.
    folder: str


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
        if skill := view if found.key == view.file.real else view.views.get(found.key):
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
    checker = view.snapshot.checker
    skills = {real: file for real, file in checker.files.items() if checker.is_skill(real)}
    layout = view.snapshot.workspace.layout
    return ReferenceSearch(view.file, skills, view.views.directories_of, layout)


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


def find_skills(snapshot: Snapshot, query: str) -> list[FoundSkill]:
    """The best match first. Skills that do not load are included, since they are the ones that need work."""
    files, reports = snapshot.checker.files, snapshot.checker.reports
    entries = [
        Entry(file.assignments[0].candidate, summary._replace(rejection=None))
        for real, file in files.items()
        if (summary := next(filter(None, reports[real].summaries), None))
    ]
    return [
        FoundSkill(
            entry.name.strip() or entry.candidate.default_name,
            entry.path,
            entry.name_span,
            shown(parent(entry.path), files[entry.candidate.real].context.project),
        )
        for entry, *_ in ranked(entries, query)[:_MAX_SKILLS]
    ]
