"""A line for each finding, and nothing else: for editors, scripts and long lists."""

from skill_lsp.cli.formats.text import headline
from skill_lsp.cli.outcome import Outcome
from skill_lsp.cli.terminal import Painter


def render(outcome: Outcome) -> str:
    paint = Painter()
    return "\n".join(headline(path, finding, paint) for path, finding in outcome.with_paths())
