"""The skill has no instructions.

The model gets nothing when the skill is used. ShadowCode skips any skill with a blank body, and cmagent
requires one even where `command-dispatch` means that no model reads it.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, FaultKind, Problem

_EXAMPLE = Example("shadowcode", sample(body=""), sample())
_BLANK = re.compile(r"\s*+\Z")


def _check(subject: Subject) -> Iterator[Problem]:
    text, start = subject.document.text, subject.document.body.start
    # If the frontmatter is missing too, that is the finding.
    if not start or not _BLANK.match(text, start):
        return
    # Every target takes the dashes, and what is between them, for the body.
    if all(skill.body.start == 0 for skill in subject.skills):
        return
    # A skill can exist for its hooks alone, and an agent that needs a body has said so in loading it.
    if not any(skill.rejection or "hooks" in skill.fields for skill in subject.skills):
        end = len(text.rstrip())
        span = Span(end - 3, end)
        yield Fault(span, "The skill has no body", "Write its instructions.").costing("alters")


register(Rule("empty-body", __doc__, _EXAMPLE, FileCheck(_check), reports=FaultKind.EMPTY_BODY))
