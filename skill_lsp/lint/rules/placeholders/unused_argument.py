"""A declared argument is never used in the body.

What the user types in its position does not reach the model where it is needed. If the body has `$ARGUMENTS`,
or the argument's number, nothing is lost and nothing is reported.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.argument_typos import find_typos, name_flaw
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "claude-code",
    sample("arguments: [harbour, day]", "List the tides at $harbour."),
    sample("arguments: [harbour, day]", "List the tides at $harbour on $day."),
)


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    if any(token.kind == "all" for token in skill.tokens):
        return
    # A misspelt use has its own finding.
    used = {token.key for token in skill.tokens if token.kind == "named"}
    used |= {typo.meant for typo in find_typos(skill)}
    numbers = {position_of(token) for token in skill.tokens if token.kind == "index"}
    for number, (name, span) in enumerate(
        skill.items_in(field_value.field, field_value.node), skill.target.prompt.first_index
    ):
        if name not in used and number not in numbers and not name_flaw(name):
            cause = f"The body never uses the argument {code(name)}"
            remedy = f"Write {code('$' + name)} where it belongs, or remove it."
            yield Fault(span, cause, remedy, unnecessary=True).costing("alters")


register(Rule("unused-argument", __doc__, _EXAMPLE, ValueCheck(_check, syntax="arguments")))
