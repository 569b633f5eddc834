"""A name in `arguments` cannot work as a placeholder.

Names stand for positions, so one that is repeated or dropped moves those after it. A name must not be all
digits, start with `$`, or hold a comma or a bracket, as happens when `a, b` is split at spaces alone.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.argument_names import name_flaw
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.skill import FieldValue, Skill
from skill_lsp.text.faults import Problem
from skill_lsp.text.wording import code

SYNTAX = "arguments"
_BODY = "List the tides at $harbour on $day."
EXAMPLE = Example(
    "claude-code", sample("arguments: [harbour, day, day]", _BODY), sample("arguments: [harbour, day]", _BODY)
)


def check_value(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    seen = set()
    for name, span in skill.items_in(field_value.field, field_value.node):
        if flaw := name_flaw(name):
            cause = f"The argument name {code(name)} {flaw}"
            remedy = "Write plain names in a list, such as `[one, two]`."
            yield Problem("invalid-argument", "alters", span, cause, "never fill it in by name", remedy)
        elif name in seen:
            cause = f"The argument {code(name)} is declared twice"
            yield Problem(
                "invalid-argument", "alters", span, cause, "use only the first", "Rename or remove it."
            )
        seen.add(name)
