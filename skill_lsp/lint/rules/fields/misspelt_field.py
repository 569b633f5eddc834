"""A key is nearly the name of a field.

Agents match keys exactly, and say nothing about one that they do not know. `allowed_tools`, `Name` and
`disable-model-invokation` all do nothing, and so does a sub-agent's `tools` in place of `allowed-tools`. It
is an error when the skill then lacks a field that it needs, and info for a field that only describes it.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.unknown_keys import meant_field
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, UnknownKeysCheck, register
from skill_lsp.targets.loading.decode import misspelt_key
from skill_lsp.targets.registry import STANDARD
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Effect, FaultKind, Problem

_EXAMPLE = Example(
    "claude-code", sample("disable-model-invokation: true"), sample("disable-model-invocation: true")
)


def _check(skill: Skill) -> Iterator[Problem]:
    for unknown in skill.unknown:
        if skill.header and (meant := meant_field(skill, unknown)):
            # A field that only describes is little loss, unless the target would have used it.
            is_used = meant[0] in unknown.parent.properties and not meant[1].is_for_people
            is_trivial = meant[1].is_inert and not is_used and meant[0] not in STANDARD.schema.properties
            effect: Effect = "harmless" if is_trivial else "alters"
            fault = misspelt_key(skill.header.span(unknown.key), unknown.key.text, meant[0])
            yield fault.costing(effect, "ignore it")


register(
    Rule("misspelt-field", __doc__, _EXAMPLE, UnknownKeysCheck(_check), reports=FaultKind.MISSPELT_FIELD)
)
