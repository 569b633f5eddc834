"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterator

from skill_lsp.cli.formats.text import totals
from skill_lsp.cli.outcome import Outcome
from skill_lsp.cli.repository_paths import RepositoryPaths
from skill_lsp.cli.terminal import printable

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render(outcome: Outcome) -> Iterator[str]:
    paths = RepositoryPaths(outcome.named)
    for finding in outcome.findings:
        path = paths.of(finding.path)
        place = (
            f"file={printable(path).translate(_IN_PROPERTY)},line={finding.line},endLine={finding.end_line}"
        )
        if finding.line == finding.end_line:
            # GitHub takes columns only within one line, and its end column is inclusive.
            place += f",col={finding.column},endColumn={max(finding.column, finding.end_column - 1)}"
        message = printable(finding.message).replace("%", "%25")
        yield f"::{_COMMANDS[finding.severity]} {place},title={finding.rule}::{message}"
    yield totals(outcome)
