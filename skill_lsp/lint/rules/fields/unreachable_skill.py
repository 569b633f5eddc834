"""Neither the user nor the model can invoke the skill.

`user-invocable: false` leaves it to the model, and `disable-model-invocation: true` leaves it to the user.
Together they leave it to nobody.

Some agents never let the model choose: a skill must ask for a command, or say which words activate it.
One that does neither loads and is never used. That is a warning if the skill is in that agent's folder or
you name the agent as a target, and otherwise info.
"""

from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem

_FOR_USER, _NOT_FOR_MODEL = "user-invocable", "disable-model-invocation"
_EXAMPLE = Example(
    "claude-code", sample(f"{_FOR_USER}: false\n{_NOT_FOR_MODEL}: true"), sample(f"{_NOT_FOR_MODEL}: true")
)


def _check(skill: Skill) -> Iterator[Problem]:
    if skill.fields.get(_FOR_USER) is False and skill.fields.get(_NOT_FOR_MODEL) is True:
        if skill.rejection:
            return
        first, last = sorted([_FOR_USER, _NOT_FOR_MODEL], key=skill.key_span)
        span = Span(skill.key_span(first).start, skill.span(last).end)
        cause = f"`{_FOR_USER}` is false and `{_NOT_FOR_MODEL}` is true"
        yield Fault(span, cause, "Remove one of them.").costing("alters", "let nobody invoke it")
    elif (fault := skill.target.lacks_trigger(skill)) and not skill.rejection:
        is_meant_for_it = skill.is_asked_for or skill.candidate.root.scope != "loose"
        yield fault.costing("alters" if is_meant_for_it else "harmless", "never use it")


register(Rule("unreachable-skill", __doc__, _EXAMPLE, SkillCheck(_check)))
