"""Finds the workspace's skills by name."""

from skill_lsp.files.paths import parent, shown
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.resolver.search.ranking import ranked
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

_MAX_SKILLS = 200


class FoundSkill(NamedTuple):
    name: str
    path: str
    name_span: Span
    # From the top of the project.
    folder: str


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
