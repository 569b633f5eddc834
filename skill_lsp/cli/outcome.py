"""The result of a check, as the formats receive it."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.document.paths import absolute, shown
from skill_lsp.lint.finding import Finding


class Outcome(NamedTuple):
    files: int
    findings: list[Finding]
    # For each target and reason for choosing it, how many files.
    reasons: Counter[tuple[str, str]]
    in_baseline: int
    files_fixed: int
    wants_summary: bool

    def with_paths(self) -> Iterator[tuple[str, Finding]]:
        """Each finding, with its path from the working directory."""
        here, paths = absolute("."), {}
        for finding in self.findings:
            folder, _, name = finding.path.rpartition("/")
            if folder not in paths:
                paths[folder] = "" if folder == here else shown(folder, here) + "/"
            yield paths[folder] + name, finding
