"""A link or an image names a file that is not there.

The model follows links to read the rest of a skill. A name in the wrong case works on macOS and Windows and
fails on Linux, so it is reported everywhere. Text in code is not a link, and web addresses are never fetched.
Many links into one missing folder make one finding, as do those that fail only because the skill's file is a
symbolic link. If the skill has a file of that name elsewhere, the fix links to it.
"""

from collections.abc import Iterator

from skill_lsp.files.paths import parent
from skill_lsp.lint.analyses.file_lookup import FileLookup, broken_links, missing_path_faults
from skill_lsp.lint.analyses.mentioned_paths import APPARENT_LINK
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_SKILL = {EXAMPLE_PATH: sample(body="See [the harbours](harbours.md).")}
_EXAMPLE = Example("standard", _SKILL, _SKILL | {"tide-table/harbours.md": "North quay\n"})


def _check(subject: Subject) -> Iterator[Problem]:
    document, skill = subject.document, subject.skills[0]
    files, own = FileLookup.of(skill), skill.candidate.folder
    # The model works in the project's folder, so a path from there leads somewhere too.
    folders = [own, skill.env.project] if skill.candidate.root.scope == "project" else [own]
    absent = broken_links(document, skill, folders)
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
