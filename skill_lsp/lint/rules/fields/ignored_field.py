"""A field works in other agents, and does nothing in this one.

It is a warning when the field changes what a skill does, such as `disable-model-invocation`, and info when
it only describes the skill. Fields that are just for people, such as `license` and `version`, are left alone.
Under `standard`, all such fields make one finding that says who honours them: info, or a warning if you
asked for `standard` by name.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.unknown_keys import readers_of
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, UnknownKeysCheck, register
from skill_lsp.targets.registry import audience_of, program_titles
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import Effect, Fault, Problem
from skill_lsp.text.wording import series

_EXAMPLE = Example("codex", sample("disable-model-invocation: true"), sample())


def _check(skill: Skill) -> Iterator[Problem]:
    foreign = [(unknown.key, readers) for unknown in skill.unknown if (readers := readers_of(unknown))]
    if not foreign or skill.header is None:
        return
    audience = audience_of(skill.target)
    if all(reader in audience for _, readers in foreign for reader in readers):
        # The skill may well reach the agents that honour these fields.
        named = series(f"`{key.text}` ({_titles(readers)})" for key, readers in foreign)
        cause = f"{named} {'is' if len(foreign) == 1 else 'are'} not in {skill.target.short_title}"
        effect: Effect = "alters" if skill.is_asked_for else "harmless"
        remedy = "Only the agents named will honour " + ("it." if len(foreign) == 1 else "them.")
        yield Fault(skill.header.span(foreign[0][0]), cause, remedy).costing(effect)
        return
    for key, readers in foreign:
        span, own = skill.header.span(key), skill.target.schema.properties.get(key.text)
        fields = [reader.schema.properties[key.text] for reader in readers]
        if fields[0].is_for_people:
            continue
        effect = "harmless" if all(field.is_inert for field in fields) else "alters"
        detail = (own.quirks.unimplemented or "") if own else ""
        cause = f"`{key.text}` works only in {_titles(readers)}"
        remedy = "If that is acceptable, list it in `allowed-fields` in the config."
        yield Fault(span, cause, remedy, unnecessary=True).costing(effect, "ignore it", detail=detail)


def _titles(readers: list[Target]) -> str:
    return series(program_titles(readers) or [readers[0].title])


register(Rule("ignored-field", __doc__, _EXAMPLE, UnknownKeysCheck(_check)))
