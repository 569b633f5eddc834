"""A link or an image names a file that is not there.

The model follows links to read the rest of a skill. A name in the wrong case works on macOS and Windows and
fails on Linux, so it is reported everywhere. Text in code is not a link, and web addresses are never fetched.
"""

from collections.abc import Iterator

from skill_lsp.document.edits import Fix, Span
from skill_lsp.document.links import LocalPath
from skill_lsp.document.problem import Problem
from skill_lsp.document.wording import code
from skill_lsp.lint.file_lookup import Absence, FileLookup
from skill_lsp.lint.mentioned_paths import LINK_OPENINGS, links_where
from skill_lsp.lint.rule import EXAMPLE_PATH, Example, Subject, sample

CUES = LINK_OPENINGS
_SKILL = {EXAMPLE_PATH: sample(body="See [the harbours](harbours.md).")}
EXAMPLE = Example("standard", _SKILL, _SKILL | {"tide-table/harbours.md": "North quay\n"})


def check_file(subject: Subject) -> Iterator[Problem]:
    document, skill = subject.document, subject.skills[0]
    files = FileLookup(skill.env.disk)
    absences: dict[str, Absence | None] = {"": None}

    def absence_of(link: LocalPath) -> Absence | None:
        if link.path not in absences:
            missing = files.absence(skill.candidate.folder, link.path)
            # The model works in the project's folder, so a path from there leads somewhere too.
            if missing and skill.candidate.root.scope == "project":
                missing = files.absence(skill.env.project, link.path) and missing
            absences[link.path] = missing
        return absences[link.path]

    for span, link in links_where(document, absence_of):
        missing, fix = absences[link.path], None
        assert missing is not None
        if missing.meant and " " not in missing.meant and document.text.startswith(link.path, span.start):
            path = Span(span.start, span.start + len(link.path))
            fix = Fix.replacing(path, missing.meant, f"Change to {code(missing.meant)}")
        cause = f"The linked file {code(link.path)} {missing.flaw}"
        yield Problem("broken-link", "alters", span, cause, remedy=missing.remedy, fix=fix)
