"""A reference file that the skill links to has a link that leads nowhere.

The model follows those links too. The finding is on the skill's link to the reference file. Only Markdown in
the skill's own folder is checked, and not that in `assets/` or `templates/`, whose links are for where it
will be used. A path may start from the reference file or from the skill.
"""

from collections.abc import Iterator
from functools import partial

from skill_lsp.document.markdown.links import LocalPath
from skill_lsp.files.paths import parent
from skill_lsp.lint.analyses.file_lookup import FileLookup
from skill_lsp.lint.analyses.mentioned_paths import APPARENT_LINK, links_where, own_file
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.text.faults import Fault, Problem, Related
from skill_lsp.text.wording import code

_FILES = {
    EXAMPLE_PATH: sample(body="See [the harbours](harbours.md)."),
    "tide-table/harbours.md": "The [north quay](north.md) dries out.\n",
}
_EXAMPLE = Example("standard", _FILES, _FILES | {"tide-table/north.md": "Depth: 2 m\n"})
_MAX_REFERENCES = 100


def _check(subject: Subject) -> Iterator[Problem]:
    skill = subject.skills[0]
    own, disk = skill.candidate.folder, skill.env.disk
    listing, files = disk.listing(own), FileLookup(disk)
    # The skill has no other file.
    if len(listing.files) < 2 and not listing.folders:
        return
    faults: dict[str, tuple[str, Related] | None] = {}

    def is_dead(folder: str, link: LocalPath) -> bool:
        return bool(link.path) and all(
            files.absence(base, link.path) for base in (folder, own, skill.env.project)
        )

    def first_fault(relative: str) -> tuple[str, Related] | None:
        path = own_file(skill, relative)
        if path is None or path.endswith(f"/{SKILL_FILE}"):
            return None
        reference = skill.package.read(path)
        for span, link in links_where(reference, partial(is_dead, parent(path))):
            line = reference.lines.position(span.start)[0] + 1
            cause = f"Line {line} of {code(relative)} links to {code(link.path)}, which does not exist"
            return cause, Related(path, span, "The broken link")
        return None

    def leads_to_fault(link: LocalPath) -> bool:
        is_reference = link.path.endswith(".md") and not any(w in link.path for w in ("asset", "template"))
        if is_reference and link.path not in faults and len(faults) < _MAX_REFERENCES:
            faults[link.path] = first_fault(link.path)
        return bool(faults.get(link.path))

    for span, link in links_where(subject.document, leads_to_fault):
        if fault := faults.pop(link.path, None):
            remedy = "Add the file, or fix the path."
            yield Fault(span, fault[0], remedy, related=fault[1]).costing("alters")


register(Rule("broken-reference-link", __doc__, _EXAMPLE, FileCheck(_check, needs=(APPARENT_LINK,))))
