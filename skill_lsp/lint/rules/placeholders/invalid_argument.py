"""A name in `arguments` cannot work as a placeholder.

Names stand for positions, so one that is repeated or dropped moves those after it. A name must not be all
digits, start with `$`, or hold a comma or a bracket, as happens when `a, b` is split at spaces alone.
"""

from collections.abc import Iterator

from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.lint.analyses.argument_typos import name_flaw
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_BODY = "List the tides at $harbour on $day."
_EXAMPLE = Example(
    "claude-code", sample("arguments: [harbour, day, day]", _BODY), sample("arguments: [harbour, day]", _BODY)
)


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    seen, fix = set(), _as_plain_list(skill, field_value)
    for name, span in skill.items_in(field_value.field, field_value.node):
        if flaw := name_flaw(name):
            cause = f"The argument name {code(name)} {flaw}"
            remedy = "Write plain names in a list, such as `[one, two]`."
            yield Fault(span, cause, remedy, fix=fix).costing("alters", "never fill it in by name")
        elif name in seen:
            cause = f"The argument {code(name)} is declared twice"
            yield Fault(span, cause, "Rename or remove it.").costing("alters", "use only the first")
        seen.add(name)


def _as_plain_list(skill: Skill, field_value: FieldValue) -> Fix | None:
    """Drops the commas, brackets and `$` around the names."""
    items = skill.items_in(field_value.field, field_value.node)
    names = [item.text.strip("$,[]<>{}") for item in items]
    if skill.header is None or not all(names) or any(map(name_flaw, names)):
        return None
    return Fix.changing(skill.header.span(field_value.node), f"[{', '.join(map(as_scalar, names))}]")


register(Rule("invalid-argument", __doc__, _EXAMPLE, ValueCheck(_check, syntax="arguments")))
