"""A field works in other agents, and does nothing in this one.

It is a warning when the field changes what a skill does, such as `context`, and info when it only describes
the skill or has its default value. Fields that are just for people, such as `version`, are left alone.

If you did not name the agent, the field may be there for another: one of the skill's other targets honours
it, or the skill is linked in from elsewhere. It is then a warning only if it holds the model back, as
`disable-model-invocation` does, or if this agent has its own way to say the same.

Under `standard`, all such fields make one finding: info, or a warning if you asked for `standard` by name.
"""

from collections.abc import Iterator
from functools import cache

from skill_lsp.files.paths import is_within
from skill_lsp.lint.analyses.unknown_keys import own_ways, readers_of, where_it_works
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, UnknownKeysCheck, register
from skill_lsp.targets.loading.decode import UnknownKey
from skill_lsp.targets.registry import STANDARD, audience_of, field_readers
from skill_lsp.targets.schema import Field
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Effect, Fault, Problem
from skill_lsp.text.wording import series

_EXAMPLE = Example("codex", sample("disable-model-invocation: true"), sample())
_RESTRICTIONS = ("disable-model-invocation", "disallowed-tools")
_ALLOW = "If that is acceptable, list it in `allowed-fields` in the config."


def _check(skill: Skill) -> Iterator[Problem]:
    foreign = [unknown for unknown in skill.unknown if readers_of(unknown)]
    if not foreign or skill.header is None:
        return
    if len(audience_of(skill.target)) > 1:
        yield _not_in_specification(skill, foreign)
        return
    is_published = any(other.target is STANDARD for other in skill.for_all_targets)
    for unknown in foreign:
        if is_published and not _is_working(unknown.key.text):
            # The specification's one finding lists it.
            continue
        # The specification lets any skill have these, whoever installs it.
        is_portable = not skill.is_chosen and unknown.key.text in STANDARD.schema.properties
        if not is_portable and not _definitions(unknown.key.text)[0].is_for_people:
            own = skill.target.schema.properties.get(unknown.key.text)
            detail = (own.quirks.unimplemented or "") if own else ""
            effect: Effect = "alters" if _is_missed(skill, unknown) else "harmless"
            yield _ignored(skill, unknown).costing(effect, "ignore it", detail=detail)


def _not_in_specification(skill: Skill, foreign: list[UnknownKey]) -> Problem:
    assert skill.header is not None
    effect: Effect = "alters" if skill.is_asked_for else "harmless"
    first = foreign[0]
    if _is_working(first.key.text) and any(one.is_chosen for one in _ignoring(skill, first)):
        # A chosen agent reports this key, and one finding is enough.
        return _ignored(skill, first).costing(effect)
    names = [f"`{unknown.key.text}`" for unknown in foreign]
    cause = f"{series(names)} {'is' if len(foreign) == 1 else 'are'} not in {skill.target.short_title}"
    notes = [
        f"{subject} {where_it_works(readers_of(unknown))}. {_own_ways(skill, unknown)}"
        for unknown, subject in zip(foreign, names if len(foreign) > 1 else ["It"], strict=True)
        if _is_working(unknown.key.text)
    ]
    remedy = " ".join(map(str.rstrip, notes)) or "Strict validators refuse such fields."
    return Fault(skill.header.span(first.key), cause, remedy).costing(effect)


def _ignored(skill: Skill, unknown: UnknownKey) -> Fault:
    assert skill.header is not None
    remedy = _own_ways(skill, unknown) or _ALLOW
    return Fault(skill.header.span(unknown.key), _cause(unknown.key.text), remedy, unnecessary=True)


@cache
def _cause(name: str) -> str:
    if _is_working(name):
        return f"`{name}` {where_it_works(field_readers()[name])}"
    return f"`{name}` is not a field in every agent"


@cache
def _definitions(name: str) -> list[Field]:
    return [reader.schema.properties[name] for reader in field_readers()[name]]


@cache
def _is_working(name: str) -> bool:
    return not all(field.is_inert for field in _definitions(name))


def _has_default(skill: Skill, unknown: UnknownKey) -> bool:
    """Whether the value asks for what an agent without the field does anyway."""
    assert skill.header is not None
    pair = skill.header.entries.get(unknown.key.text)
    if pair is None or unknown.key.text in skill.target.schema.properties:
        return False
    defaults = (field.default for field in _definitions(unknown.key.text)[::-1] if field.default is not None)
    return pair[1].text.lower() == str(next(defaults, None)).lower()


def _is_missed(skill: Skill, unknown: UnknownKey) -> bool:
    """Whether the author expects this agent to act on the field."""
    name = unknown.key.text
    if not _is_working(name) or _has_default(skill, unknown):
        return False
    if skill.is_asked_for or name in _RESTRICTIONS or name in skill.target.own_ways:
        return True
    if skill.plugin and name in STANDARD.schema.properties:
        # The specification allows it, and a plugin's skills are often copied from those for another agent.
        return False
    is_for_another = any(other.target in readers_of(unknown) for other in skill.for_all_targets)
    return skill.is_chosen and not is_for_another and not _is_linked_in(skill)


def _is_linked_in(skill: Skill) -> bool:
    """Whether a link brings the skill into the agent's root from a place that other agents may share."""
    return not is_within(skill.candidate.real, skill.env.disk.real(skill.candidate.root.path))


def _ignoring(skill: Skill, unknown: UnknownKey) -> Iterator[Skill]:
    """The skill as each agent that ignores the key loads it."""
    return (
        other
        for other in skill.for_all_targets
        if len(audience_of(other.target)) == 1
        and any(theirs.key.text == unknown.key.text and not theirs.within for theirs in other.unknown)
    )


def _own_ways(skill: Skill, unknown: UnknownKey) -> str:
    ways = own_ways(unknown.key.text, _ignoring(skill, unknown))
    return ways if ways and not _has_default(skill, unknown) else ""


register(Rule("ignored-field", __doc__, _EXAMPLE, UnknownKeysCheck(_check)))
