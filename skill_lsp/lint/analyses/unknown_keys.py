"""Sorts the keys that a target does not read: misspelt, another agent's, or nobody's."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from skill_lsp.document.yaml.header import Header
from skill_lsp.targets.loading.decode import UnknownKey
from skill_lsp.targets.registry import (
    STANDARD,
    TARGETS,
    audience_of,
    field_readers,
    program_titles,
    readers_by_keys,
)
from skill_lsp.targets.schema import Field
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import series

# A short word that is one letter from another agent's field is more often a field of the author's own.
_DISTINCTIVE_LENGTH = 9
_TYPES_OF_KIND = {"list": "array", "map": "object"}
_FIELDS_WITH_OWN_WAYS = {name for target in TARGETS.values() for name in target.own_ways}


def readers_of(unknown: UnknownKey) -> list[Target]:
    """The targets that honour the key."""
    return [] if unknown.within else field_readers().get(unknown.key.text, [])


def where_it_works(targets: Sequence[Target]) -> str:
    """Completes a sentence about a field or placeholder. It names the common agents, if there are any."""
    every = program_titles(targets) or [targets[0].title]
    common = [target.title for target in targets if target.judges_libraries] or every
    return f"works only in {'' if common == every else 'agents such as '}{series(common)}"


def own_ways(name: str, skills: Iterable[Skill]) -> str:
    """How to get a field's effect in the targets of these skills. Empty if none has a way."""
    if name not in _FIELDS_WITH_OWN_WAYS:
        return ""
    targets = dict.fromkeys(skill.target for skill in skills if name in skill.target.own_ways)
    return " ".join(f"For {target.title}, {target.own_ways[name]}." for target in targets)


def likely_readers(header: Header, name: str) -> list[Target]:
    """The targets that a field may be written for, the likeliest first."""
    extra = [field_readers().get(key, []) for key in header.entries if key not in STANDARD.schema.properties]

    def likelihood(reader: Target) -> tuple[int, bool]:
        """How many of the skill's fields it honours, and then whether it has been observed running."""
        return sum(reader in readers for readers in extra), reader.basis == "observed"

    return sorted(readers_by_keys(header, name), key=likelihood, reverse=True)


def meant_field(skill: Skill, unknown: UnknownKey) -> tuple[str, Field] | None:
    """The field that the key is a typo for, if the value would suit it and it is not there already."""
    assert skill.header is not None
    name = unknown.key.text
    if name in unknown.parent.properties or readers_of(unknown):
        return None
    meant = _nearest(name, unknown.parent, None if unknown.within else skill.target)
    if meant and meant[1].quirks.confused_with == name and not _has_known_value(skill, unknown, meant[1]):
        return None
    if meant is None or skill.header.find((*unknown.within, meant[0])):
        return None
    pair = skill.header.find((*unknown.within, name))
    kind = _TYPES_OF_KIND.get(pair[1].kind) if pair else None
    return meant if kind is None or not meant[1].types or kind in meant[1].types else None


def _has_known_value(skill: Skill, unknown: UnknownKey, field: Field) -> bool:
    """`tools: Read` is meant as a grant, while `tools: [docker]` only describes the skill."""
    pair = skill.header and skill.header.find((*unknown.within, unknown.key.text))
    items = skill.items_in(field, pair[1]) if pair else []
    known = skill.target.known_names(field)
    return any(skill.target.tools.name_in(item.text) in known for item in items)


@lru_cache(maxsize=1024)
def _nearest(name: str, parent: Field, target: Target | None) -> tuple[str, Field] | None:
    """With a `target`, the fields of the common agents that may receive its skills count too."""
    fields = {known: field for known, field in parent.properties.items() if field.is_honoured}
    audience = [one for one in audience_of(target) if one is target or one.judges_libraries] if target else []
    for reader in audience:
        for known, field in reader.schema.properties.items():
            if field.is_honoured and len(known) >= _DISTINCTIVE_LENGTH:
                fields.setdefault(known, field)
    confused = (known for known, field in parent.properties.items() if field.quirks.confused_with == name)
    meant = near_miss(name, fields) or next(confused, None)
    return (meant, fields[meant]) if meant else None
