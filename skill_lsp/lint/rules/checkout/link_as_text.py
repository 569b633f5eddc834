"""A symbolic link was checked out as a text file.

Git for Windows does that by default. The file holds only the link's target, so the skill's whole prompt, or a
reference or a script, is a path; a linked folder becomes a file that no agent looks into. A link that git
tracks, and that is whole here, is info: it is the best way to share a skill between agents, but if you
support Windows, commit a copy, and `drifted-copy` will say when it falls behind.
"""

from collections.abc import Iterator

from skill_lsp.files.disk import Listing
from skill_lsp.files.link_text import link_as_text
from skill_lsp.files.paths import is_within, lineage, name_of, parent, shown
from skill_lsp.lint.analyses.sibling_roots import possible_roots
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.resource_kinds import USUAL_FOLDERS, kind_of
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.resolver.layout import AGENT_FOLDERS
from skill_lsp.text.faults import FILE_START, Fault, FaultKind, Problem
from skill_lsp.text.wording import code

_TARGET = f"../../../.agents/skills/{EXAMPLE_PATH}"
_REAL = {f"../../.agents/skills/{EXAMPLE_PATH}": sample()}
_EXAMPLE = Example("claude-code", _REAL | {EXAMPLE_PATH: _TARGET}, _REAL | {EXAMPLE_PATH: f"-> {_TARGET}"})


def _check(subject: Subject) -> Iterator[Problem]:
    """Loading reports the skill's own file."""
    skill = subject.skills[0]
    package, disk = skill.package, skill.env.disk
    for path in package.resources:
        relative = package.relative(path)
        may_be_link = relative in USUAL_FOLDERS or kind_of(relative) in ("reference", "script")
        if may_be_link and (fault := link_as_text(package.read(path), disk)):
            yield fault._replace(path=path).costing("alters")
    for path in _files_in_place_of_folders(subject):
        if fault := link_as_text(package.read(path), disk):
            yield fault._replace(path=path).costing("loses")
    if link := next(_tracked_links(subject), None):
        name = code(shown(link, subject.file.context.project))
        cause = f"{name} is a symbolic link, which Git for Windows by default checks out as a text file"
        yield Fault(FILE_START, cause, "If you support Windows, commit a copy.").costing("harmless")


def _files_in_place_of_folders(subject: Subject) -> Iterator[str]:
    """Where another agent's skills folder, or this skill's folder in it, would be."""
    disk, top = subject.skills[0].env.disk, subject.file.context.project
    name = name_of(subject.skills[0].candidate.folder)
    for root in disk.derived(top, _agents_roots):
        for path in (f"{top}/{root}", f"{top}/{root}/{name}"):
            if disk.kind_of(path) == "file":
                yield path


def _agents_roots(listing: Listing) -> list[str]:
    return [root for root in possible_roots(listing) if parent(root) in AGENT_FOLDERS]


def _tracked_links(subject: Subject) -> Iterator[str]:
    disk, top = subject.skills[0].env.disk, subject.file.context.project
    paths = [candidate.path for candidate in subject.file.candidates if candidate.path != candidate.real]
    steps = [step for path in paths for step in lineage(path) if is_within(parent(step), top)]
    links = [step for step in steps if name_of(step) in disk.listing(parent(step)).links]
    for link in links + subject.skills[0].package.links:
        if disk.git.is_link(f"{disk.real(parent(link))}/{name_of(link)}"):
            yield link


register(Rule("link-as-text", __doc__, _EXAMPLE, FileCheck(_check), reports=FaultKind.LINK_AS_TEXT))
