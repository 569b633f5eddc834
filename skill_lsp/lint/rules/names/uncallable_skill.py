"""A subagent preloads a skill, or a skill calls one, that is closed to the model.

`disable-model-invocation` keeps a skill from the model in every way: it cannot be called from another
skill, and a subagent's `skills` leaves it out without a word. `skillOverrides` can do the same. A preload
also misses a skill that waits for its `paths`, and a plugin's skill with no description. Advice to the
user, such as "tell the user to run /deploy", is left alone.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.calls import named_skills
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import NameCheck, Referrer, Rule, register
from skill_lsp.text.faults import Fault, Problem, Related
from skill_lsp.text.wording import code

_CALLER = {EXAMPLE_PATH: sample(body="First run `/swell-report`.")}
_CALLED = "swell-report/SKILL.md"
_EXAMPLE = Example(
    "claude-code",
    _CALLER | {_CALLED: sample("disable-model-invocation: true", name="swell-report")},
    _CALLER | {_CALLED: sample(name="swell-report")},
)
# By use: the outcome, and the other way to put it right.
_COSTS = {
    "preload": ("not preload it", "take it off this list"),
    "allow": ("refuse the model's call despite this rule", "remove this rule"),
    "call": ("refuse the model's call", "ask the user to run it"),
}


def _check(referrer: Referrer) -> Iterator[Problem]:
    own = referrer.skill and referrer.skill.candidate.real
    for named, entry in named_skills(referrer):
        if entry is None or entry.candidate.real == own or named.is_prefix:
            continue
        if closed := referrer.scope.delegation.why_closed(entry, named.use, referrer.scope.env):
            (why, remedy), (outcome, other_way) = closed, _COSTS[named.use]
            related = Related(entry.path, entry.name_span, "The skill")
            fault = Fault(
                named.span, f"{code(named.name)} {why}", f"{remedy}, or {other_way}.", related=related
            )
            yield fault.costing("alters", outcome)


register(Rule("uncallable-skill", __doc__, _EXAMPLE, NameCheck(_check)))
