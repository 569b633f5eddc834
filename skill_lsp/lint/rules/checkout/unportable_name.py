r"""A file or folder has a name that does not survive a checkout on Windows or macOS.

Git on Windows refuses a whole checkout for one name that has any of `<>:"|?*\`, ends in a dot or a space, or
is a device's, such as `aux.md`. By default it also fails on a path of 260 characters, counted from the drive.
Of two names that differ only in case, Windows and macOS keep one. Your own skills, and what git ignores, are
left alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.files.disk import Listing
from skill_lsp.files.paths import is_reserved_on_windows, is_within, parent, without_case
from skill_lsp.lint.analyses.path_words import is_personal
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.faults import FILE_START, Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "standard", {"aux/SKILL.md": sample(name="aux")}, {"aux-tides/SKILL.md": sample(name="aux-tides")}
)
_FORBIDDEN = re.compile(r'[<>:"|?*\\\x00-\x1f]')
# This leaves 40 characters for the folder that it is cloned into.
_MAX_PATH_LENGTH = 220


def _check(subject: Subject) -> Iterator[Problem]:
    if is_personal(subject):
        return
    skill, top = subject.skills[0], subject.file.context.project
    if not is_within(skill.candidate.path, top):
        top = parent(skill.candidate.folder)
    seen = {top}
    for path in (skill.candidate.path, *skill.package.resources):
        step, cause, length = path, None, len(path) - len(top) - 1
        if length > _MAX_PATH_LENGTH:
            cause = f"The path has {length} characters, and in a checkout may pass Windows' limit of 260"
        # A folder is reported on the first of its files.
        while step not in seen:
            seen.add(step)
            step, _, name = step.rpartition("/")
            cause = _cause(name, skill.env.disk.derived(step, _first_of_twins)) or cause
        if cause and not subject.is_ignored(path):
            other = None if path == skill.candidate.path else path
            yield Fault(FILE_START, cause, "Rename it.", path=other).costing("alters")


def _cause(name: str, first_of_twins: dict[str, str]) -> str | None:
    if reason := _refusal(name):
        return f"Git on Windows cannot check out {code(name)}, since {reason}"
    if first := first_of_twins.get(name):
        return f"{code(name)} and {code(first)} are one name on Windows or macOS, which loses one"
    return None


def _first_of_twins(listing: Listing) -> dict[str, str]:
    """For each name that differs from an earlier one only in case, the first such."""
    names = listing.folders + listing.files
    folded = without_case(names)
    if len(set(folded)) == len(names):
        return {}
    first_of = dict(zip(reversed(folded), reversed(names), strict=True))
    return {name: first_of[key] for name, key in zip(names, folded, strict=True) if first_of[key] != name}


def _refusal(name: str) -> str | None:
    if forbidden := _FORBIDDEN.search(name):
        return f"a name there cannot hold {code(forbidden[0])}"
    if name.endswith((".", " ")):
        return "it ends in a dot or a space"
    return "that is the name of a device" if is_reserved_on_windows(name.partition(".")[0]) else None


register(Rule("unportable-name", __doc__, _EXAMPLE, FileCheck(_check)))
