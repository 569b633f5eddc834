"""A link or an image names a file that is not there.

The model follows links to read the rest of a skill. A name in the wrong case works on macOS and Windows and
fails on Linux, so it is reported everywhere. Text in code is not a link, and web addresses are never fetched.
Many links into one missing folder make one finding.
"""

from collections.abc import Iterator

from skill_lsp.document.markdown.links import LocalPath
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.file_lookup import FileLookup, MissingPath
from skill_lsp.lint.analyses.mentioned_paths import APPARENT_LINK, links_where
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_SKILL = {EXAMPLE_PATH: sample(body="See [the harbours](harbours.md).")}
_EXAMPLE = Example("standard", _SKILL, _SKILL | {"tide-table/harbours.md": "North quay\n"})
# More links than this into one missing folder are reported as one finding.
_MAX_SEPARATE_FINDINGS = 3


def _check(subject: Subject) -> Iterator[Problem]:
    document, skill = subject.document, subject.skills[0]
    files, own = FileLookup(skill.env.disk), skill.candidate.folder
    absences: dict[str, MissingPath | None] = {"": None}

    def absence_of(link: LocalPath) -> MissingPath | None:
        if link.path not in absences:
            missing = files.absence(own, link.path)
            # The model works in the project's folder, so a path from there leads somewhere too.
            if missing and skill.candidate.root.scope == "project":
                missing = files.absence(skill.env.project, link.path) and missing
            absences[link.path] = missing
        return absences[link.path]

    by_folder: dict[str, list[tuple[Span, str]]] = {}
    for span, link in links_where(document, absence_of):
        folder, slash, _ = link.path.removeprefix("./").partition("/")
        by_folder.setdefault(folder if slash else ".", []).append((span, link.path))
    for folder, links in by_folder.items():
        if len(links) > _MAX_SEPARATE_FINDINGS and files.lacks_folder(own, folder):
            cause = f"{len(links)} links lead into {code(folder + '/')}, which does not exist"
            yield Fault(links[0][0], cause, "Add the folder, or fix the links.").costing("alters")
        else:
            yield from (
                _broken(document, span, path, missing) for span, path in links if (missing := absences[path])
            )


def _broken(document: Document, span: Span, path: str, missing: MissingPath) -> Problem:
    fix = None
    if missing.meant and " " not in missing.meant and document.text.startswith(path, span.start):
        written = Span(span.start, span.start + len(path))
        fix = Fix.changing(written, missing.meant)
    cause = f"The linked file {code(path)} {missing.flaw}"
    return Fault(span, cause, missing.remedy, fix=fix).costing("alters")


register(Rule("broken-link", __doc__, _EXAMPLE, FileCheck(_check, needs=(APPARENT_LINK,))))
