"""A regular expression in the frontmatter does not compile.

In cmagent, that is one of `activation.patterns` or a hook's `matcher`. A glob such as `*.py` is the usual
cause.
"""

from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "cmagent",
    sample("activation:\n  patterns: ['(high|low tide']"),
    sample("activation:\n  patterns: ['(high|low) tide']"),
)


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    from skill_lsp.text.regexes import regex_flaw

    for pattern, span in skill.items_in(field_value.field, field_value.node):
        if flaw := regex_flaw(pattern):
            remedy = "Fix it, or put a backslash before a character that is meant literally."
            yield Fault(span, f"{code(pattern)} {flaw}", remedy).costing("alters", "not match by it")


register(Rule("invalid-regex", __doc__, _EXAMPLE, ValueCheck(_check, syntax="regex")))
