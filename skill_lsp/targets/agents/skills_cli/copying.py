"""What is lost when `skills add` copies a skill's folder."""

from collections.abc import Iterator

from skill_lsp.files.paths import is_within, parent, shown
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, FaultKind, Problem
from skill_lsp.text.wording import code

_NEVER_COPIED = "metadata.json"


def lost_in_copying(skill: ParsedSkill, opened: str) -> Iterator[Problem]:
    """`opened` is the path by which it finds the skill. Files that the body does not name are let go."""
    disk, folder = skill.env.disk, parent(opened)
    if SKILL_FILE in disk.listing(folder).links and not is_within(skill.candidate.real, disk.real(folder)):
        cause = f"{code(shown(opened, skill.env.project))} is a link out of its folder"
        fault = FaultKind.NOT_COPIED.at(FILE_START, cause, "Put a copy in the link's place.")
        yield fault.costing("loses", f"install the skill without its `{SKILL_FILE}`")
        return
    text, pending = skill.document.text, [""]
    while pending:
        prefix = pending.pop()
        listing = disk.listing(f"{folder}/{prefix}".rstrip("/"))
        for name in [*sorted(listing.links), _NEVER_COPIED]:
            path = prefix + name
            start = text.find(path, skill.body.start) if listing.has(name) else -1
            if start < 0:
                continue
            if name == _NEVER_COPIED:
                cause, remedy = f"{code(path)} has a reserved name", "Rename it."
            elif not is_within(disk.real(f"{folder}/{path}"), disk.real(folder)):
                cause, remedy = f"{code(path)} is a link out of the skill", "Put a copy in the link's place."
            else:
                continue
            fault = FaultKind.NOT_COPIED.at(Span(start, start + len(path)), cause, remedy)
            yield fault.costing("alters", "install the skill without it")
        inner = (f"{prefix}{name}/" for name in listing.folders if name not in listing.links)
        pending += [path for path in inner if path in text]
