"""Why a target checks a file, and what a published skill shows of the agents that it was written for."""

from functools import cache
from typing import Literal

from skill_lsp.document.search import present
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.files.disk import Disk
from skill_lsp.targets.registry import LIBRARY_JUDGES, STANDARD, guessed_targets
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple

# chosen: by the user or by the file's place. guessed: chosen because the skill uses its unmistakable fields.
# judging: not chosen, but it receives published skills. intended: the same, and the skill is written for it.
Role = Literal["chosen", "guessed", "intended", "judging"]


def is_chosen(role: Role) -> bool:
    """False for a target that only also judges the file."""
    return role in ("chosen", "guessed")


class Guess(NamedTuple):
    role: Role
    why: str


def guess_roles(document: Document, folder: str, disk: Disk) -> dict[str, Guess]:
    """By target id, for a skill in a published library."""
    header = document.frontmatter
    signatures = guessed_targets(header) if header else {}
    guesses = {target.id: Guess("guessed", _uses_field(name)) for target, name in signatures.items()}
    if header and not guesses:
        guesses = _by_fields(header)
    for variable in present(document, _own_variables()):
        guesses.setdefault(_own_variables()[variable].id, Guess("intended", f"uses its `{variable}`"))
    for target in LIBRARY_JUDGES:
        for name in target.locations.companions:
            if disk.listing(folder).has(name.partition("/")[0]) and disk.exists(f"{folder}/{name}"):
                guesses.setdefault(target.id, Guess("intended", f"has its `{name}`"))
    return guesses


def _uses_field(name: str) -> str:
    return f"uses its field `{name}`"


def _by_fields(header: Header) -> dict[str, Guess]:
    """The first of the judges that honour the most of the skill's fields beyond the specification."""
    used: dict[Target, list[str]] = {}
    for name in header.entries:
        for target in _extension_fields().get(name, ()):
            used.setdefault(target, []).append(name)
    if not used:
        return {}
    best = max(used, key=lambda target: len(used[target]))
    return {best.id: Guess("intended", _uses_field(used[best][0]))}


@cache
def _extension_fields() -> dict[str, list[Target]]:
    readers: dict[str, list[Target]] = {}
    for target in LIBRARY_JUDGES:
        for name, field in target.schema.properties.items():
            if name not in STANDARD.schema.properties and field.is_honoured and not field.is_for_people:
                readers.setdefault(name, []).append(target)
    return readers


@cache
def _own_variables() -> dict[str, Target]:
    """The variables in a body that only one of the judges expands."""
    expanders: dict[str, list[Target]] = {}
    for target in LIBRARY_JUDGES:
        for name in filter(str.isidentifier, target.prompt.variables):
            expanders.setdefault(f"${{{name}}}", []).append(target)
    return {variable: targets[0] for variable, targets in expanders.items() if len(targets) == 1}
