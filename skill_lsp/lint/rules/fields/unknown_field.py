"""No agent reads this key.

It does no harm: every agent ignores keys that it does not know. The specification keeps your own keys
under `metadata`, and its reference validator and Claude's upload form refuse them anywhere else. To keep a
key where it is, list it under `allowed-fields` in the config. A stray key inside a field that does
something, such as a hook, is a warning, unless it could be the name of a new event. So is a key for which
one of the targets has a way of its own, such as `allow_implicit_invocation`.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.analyses.unknown_keys import meant_field, own_ways, readers_of
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, UnknownKeysCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Effect, Fault, FaultKind, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example("standard", sample("team: harbour-office"), sample("metadata:\n  team: harbour-office"))


def _check(skill: Skill) -> Iterator[Problem]:
    for unknown in skill.unknown:
        is_open = unknown.parent.is_inert or unknown.within[:1] == ("metadata",)
        if skill.header is None or is_open or readers_of(unknown) or meant_field(skill, unknown):
            continue
        # Inside a field that does something, a stray key was meant to do something too.
        new_keys = unknown.parent.quirks.new_keys
        may_be_new = new_keys and re.fullmatch(new_keys, unknown.key.text)
        effect: Effect = "alters" if unknown.within and not may_be_new else "harmless"
        remedy = (
            "Remove it." if unknown.within else "Move it under `metadata`, or list it in `allowed-fields`."
        )
        if not unknown.within and (ways := own_ways(unknown.key.text, skill.for_all_targets)):
            effect, remedy = "alters", ways
        where = " here" if unknown.within else ""
        cause = f"{code(unknown.key.text)} is not a field that any agent reads{where}"
        yield Fault(skill.header.span(unknown.key), cause, remedy, unnecessary=True).costing(effect)


register(Rule("unknown-field", __doc__, _EXAMPLE, UnknownKeysCheck(_check), reports=FaultKind.UNKNOWN_FIELD))
