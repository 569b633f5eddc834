"""The result of a check, as the formats receive it."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from skill_lsp.files.paths import name_of, on_disk, parent, shown
from skill_lsp.lint.finding import Finding
from skill_lsp.text.records import NamedTuple


class Reason(NamedTuple):
    """Why a target checks some files."""

    target: str
    why: str
    # False if it only also judges them.
    is_chosen: bool


class Outcome(NamedTuple):
    files: int
    findings: list[Finding]
    # How many files each has.
    reasons: Counter[Reason]
    in_baseline: int
    files_fixed: int
    wants_summary: bool
    # The files and folders that were asked for.
    named: list[str]
    # How many findings comments have silenced.
    silenced: int

    def with_paths(self) -> Iterator[tuple[str, Finding]]:
        """Each finding, with its path from the working directory."""
        here = on_disk(".")
        prefix_for = cache(lambda folder: "" if folder == here else shown(folder, here) + "/")
        return ((prefix_for(parent(f.path)) + name_of(f.path), f) for f in self.findings)
