"""A line for each finding, and nothing else: for editors, scripts and long lists."""

from collections.abc import Iterator

from skill_lsp.cli.formats.text import headline
from skill_lsp.cli.outcome import Outcome
from skill_lsp.cli.terminal import Painter


def render(outcome: Outcome) -> Iterator[str]:
    paint = Painter()
    return (headline(path, finding, paint) for path, finding in outcome.with_paths())
