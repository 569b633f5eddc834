"""What is expensive in trying one skill's fixes. It depends on no other skill, so any process can do it."""

from skill_lsp.lint.examine import Report
from skill_lsp.text.edits import Edit
from skill_lsp.text.records import NamedTuple

# How a draft came from the saved files: in each round, the edits to each real path.
Steps = tuple[tuple[tuple[str, tuple[Edit, ...]], ...], ...]


class Trials(NamedTuple):
    reports: dict[Steps, Report]
    # Whether the second of two drafts keeps the meaning of the first.
    meanings: dict[tuple[Steps, Steps], bool]
