"""A link or an image names a file that is not there.

The model follows links to read the rest of a skill. A name in the wrong case works on macOS and Windows and
fails on Linux, so it is reported everywhere. Text in code is not a link, and web addresses are never fetched.
Many links into one missing folder make one finding, as do those that fail only because the skill's file is a
symbolic link. If the skill has a file of that name elsewhere, the fix links to it.
"""

from collections.abc import Iterator

from skill_lsp.document.markdown.links import LocalPath
from skill_lsp.files.paths import parent
from skill_lsp.lint.analyses.file_lookup import FileLookup, MissingPath, missing_path_faults
from skill_lsp.lint.analyses.mentioned_paths import APPARENT_LINK, links_where
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_SKILL = {EXAMPLE_PATH: sample(body="See [the harbours](harbours.md).")}
_EXAMPLE = Example("standard", _SKILL, _SKILL | {"tide-table/harbours.md": "North quay\n"})


def _check(subject: Subject) -> Iterator[Problem]:
    document, skill = subject.document, subject.skills[0]
    files, own = FileLookup.of(skill), skill.candidate.folder
    absences: dict[str, MissingPath | None] = {"": None}

    def absence_of(link: LocalPath) -> MissingPath | None:
        if link.path not in absences:
            missing = files.absence(own, link.path)
            # The model works in the project's folder, so a path from there leads somewhere too.
            if missing and skill.candidate.root.scope == "project":
                missing = files.absence(skill.env.project, link.path) and missing
            absences[link.path] = missing
        return absences[link.path]

    absent = [
        (span, link.path, files.with_namesake(missing, own, link.path, skill.package))
        for span, link in links_where(document, absence_of)
        if (missing := absences[link.path])
    ]
    real_folder = parent(skill.candidate.real)
    if real_folder != skill.env.disk.real(own):
        left_behind = {span: path for span, path, _ in absent if not files.absence(real_folder, path)}
        absent = [link for link in absent if link[0] not in left_behind]
        if left_behind:
            span, path = next(iter(left_behind.items()))
            cause = f"This file is a symbolic link, and {code(path)} is found only from its real folder"
            remedy = "Link the skill's whole folder, so that the files beside it come along."
            yield Fault(span, cause, remedy).costing("alters")
    for fault in missing_path_faults(document, absent, files, own, is_link=True):
        yield fault.costing("alters")


register(Rule("broken-link", __doc__, _EXAMPLE, FileCheck(_check, needs=(APPARENT_LINK,))))
