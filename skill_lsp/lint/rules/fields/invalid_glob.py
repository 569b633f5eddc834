"""A pattern in `paths` is not a valid glob.

The agent skips the pattern or matches nothing with it, so the skill does not appear for the files that you
meant. Each pattern is checked by itself for an unclosed `[` or `{`, a range that runs backwards, a
backslash at the end, and braces that expand to more than 1,000 patterns. Claude Code also matches nothing
with a pattern that starts with `./`, leaves the project, or has backslashes between its folders.
"""

from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example("claude-code", sample("paths: data/*.{csv,json"), sample("paths: data/*.{csv,json}"))


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    from skill_lsp.files.globs import glob_flaw

    for pattern in skill.items_in(field_value.field, field_value.node):
        if flaw := glob_flaw(pattern.text):
            cause = f"The glob {code(pattern.text)} {flaw}"
            remedy = "Fix it, or put a backslash before a character that is meant literally."
            yield Fault(pattern.span, cause, remedy).costing("loses", "match no file with it")


register(
    Rule(
        "invalid-glob", __doc__, _EXAMPLE, ValueCheck(_check, syntax="globs"), reports=FaultKind.INVALID_GLOB
    )
)
