"""The description does not say when to use the skill.

The model chooses a skill by its description alone. Only English is recognised, and skills that the model
cannot invoke, or that have `when_to_use`, are left alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example("standard", sample(description="Prints tide times."), sample())
_ASCII_SHARE_OF_ENGLISH = 0.95
# With one of these, the description need not say when to use the skill.
_TRIGGER_FIELDS = {"disable-model-invocation"}.union(*(target.trigger_fields for target in TARGETS.values()))
_SAYS_WHEN = (
    r"(?i)\b(?:when(?:ever)?|if|before|after|during|while|trigger\w*|activat\w+"
    r"|use[ds]? (?:\w+ ){0,2}(?:for|to|on))\b"
)


def _check(subject: Subject) -> Iterator[Problem]:
    skill = subject.skills[0]
    written = skill.header.entries if skill.header else {}
    if "description" not in skill.fields or written.keys() & _TRIGGER_FIELDS:
        return
    is_english = sum(map(str.isascii, skill.description)) > _ASCII_SHARE_OF_ENGLISH * len(skill.description)
    if is_english and not re.search(_SAYS_WHEN, skill.description):
        cause = "The description does not say when to use the skill"
        remedy = 'Add a sentence such as "Use when the user asks about ...".'
        yield Fault(skill.span("description"), cause, remedy).costing("harmless")


register(Rule("vague-description", __doc__, _EXAMPLE, FileCheck(_check), is_opt_in=True))
