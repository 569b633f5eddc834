"""The description or the body still has a template's filler.

A description such as `TODO` or "Replace with description of the skill" gives the model no reason to pick the
skill. The skeleton that the editor completes is filler too, until you write over it.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.search import occurrences
from skill_lsp.lint.analyses.intent import code_at
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.filler import FILLER_DESCRIPTION, FILLER_STEPS
from skill_lsp.text.lines import rest_of_line

_EXAMPLE = Example("standard", sample(description="TODO"), sample())
_FILLER = (
    r"\W?(?:TODO|TBD|FIXME)(?:\W*$|:| -)|(?i:replace (?:this )?with (?:a |the |your )?description"
    r"|\W?(?:your |skill |add |insert ){0,3}description (?:goes )?here"
    r"|a (?:brief|clear) description of what this skill|lorem ipsum dolor)"
)
_BODY_FILLERS = ("\n[TODO:", "\n# Insert instructions below", *(f"\n{step}" for step in FILLER_STEPS))


def _check(subject: Subject) -> Iterator[Problem]:
    document, skill = subject.document, subject.skills[0]
    is_filler = skill.description == FILLER_DESCRIPTION or re.match(_FILLER, skill.description)
    if is_filler and "description" in skill.fields:
        remedy = "Say what the skill does, and when to use it."
        yield Fault(skill.span("description"), "The description is filler", remedy).costing("alters")
    for _, start in occurrences(document, _BODY_FILLERS):
        if start + 1 >= document.body.start and not code_at(document, start + 1):
            span = rest_of_line(document.text, start + 1)
            yield Fault(span, "This line is a template's filler", "Write it, or remove it.").costing("alters")


register(Rule("leftover-template", __doc__, _EXAMPLE, FileCheck(_check)))
