"""Something is nearly a placeholder, and reaches the model as it is written.

That is a typo in a declared name or in `$ARGUMENTS`, braces around either, or a name that is in
`argument-hint` and not in `arguments`. A shell variable that the skill sets itself is left alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.argument_hint import read_hint
from skill_lsp.document.yaml.entries import fix_of, insertion
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.lint.analyses.argument_typos import ALL_ARGUMENTS, find_typos, find_undeclared
from skill_lsp.lint.analyses.joined_fixes import with_joined_fixes
from skill_lsp.lint.analyses.references import BARE_REFERENCE, BRACED_REFERENCE, TEMPLATE_REFERENCE
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code, did_you_mean

_EXAMPLE = Example(
    "claude-code",
    sample("arguments: [harbour]", "List the tides at $harbuor."),
    sample("arguments: [harbour]", "List the tides at $harbour."),
)


def _check(skill: Skill) -> Iterator[Problem]:
    yield from with_joined_fixes(list(_typos(skill)))
    if "arguments" in skill.target.schema.properties:
        yield from _undeclared(skill)


def _typos(skill: Skill) -> Iterator[Problem]:
    for span, name in find_typos(skill):
        meant = f"${name}"
        cause = f"{code(span.of(skill.document.text))} is not a placeholder"
        # Without its braces, `${day}s` would be another name.
        runs_on = re.compile(r"[\w\[]").match(skill.document.text, span.end)
        fix = None if runs_on else Fix.changing(span, meant)
        remedy = did_you_mean(meant)
        yield Fault(span, cause, remedy, fix=fix).costing("alters", "leave it as it is")


def _undeclared(skill: Skill) -> Iterator[Problem]:
    for span, name in find_undeclared(skill):
        cause, remedy = f"`argument-hint` does not declare `${name}`", f"Add `{name}` to `arguments`."
        yield Fault(span, cause, remedy, fix=_declaring(skill)).costing("alters", "leave it as it is")


def _declaring(skill: Skill) -> Fix | None:
    """Names stand for positions, so all of the hint's are declared, in its order."""
    header, hint = skill.header, read_hint(skill.header)
    if header is None or hint is None or "arguments" in header.entries:
        return None
    line = f"arguments: [{', '.join(map(as_scalar, hint.labels))}]"
    return fix_of(f"Add {code(line)}", insertion(header, header.entries["argument-hint"][0], [line]))


register(
    Rule(
        "misspelt-placeholder",
        __doc__,
        _EXAMPLE,
        SkillCheck(
            _check,
            needs=(BARE_REFERENCE, BRACED_REFERENCE, TEMPLATE_REFERENCE),
            applies_to=lambda target: f"${ALL_ARGUMENTS}" in target.prompt.placeholders,
        ),
    )
)
