"""The body is longer than 500 lines.

The specification advises against that, since all of it enters the model's context whenever the skill is used.
"""

from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example(
    "standard", sample(body="Read the gauge.\n" * 501), sample(), described_as="A body of 501 lines."
)
_ADVISED_LINES = 500


def _check(subject: Subject) -> Iterator[Problem]:
    document = subject.document
    count = document.body.of(document.text).rstrip().count("\n") + 1
    if count > _ADVISED_LINES:
        span = document.lines.line_span(document.lines.position(document.body.start)[0] + _ADVISED_LINES)
        cause = f"The body has {count:,} lines, and the specification advises {_ADVISED_LINES} at most"
        yield Fault(span, cause, "Move detail to files that the body links to.").costing("harmless")


register(Rule("long-body", __doc__, _EXAMPLE, FileCheck(_check), is_opt_in=True))
