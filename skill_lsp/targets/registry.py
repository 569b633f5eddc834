"""Every target, and questions about them all."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from skill_lsp.document.yaml.header import Header
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.claude_ai import ClaudeAi
from skill_lsp.targets.agents.standard import Standard
from skill_lsp.targets.schema import Field
from skill_lsp.targets.target import REGISTERED, Target
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import did_you_mean

# Importing anything from `agents` has registered them all.
TARGETS: dict[str, Target] = {kind.id: kind() for kind in REGISTERED}
STANDARD = TARGETS[Standard.id]
# The one that `pack` is for, unless others are named.
UPLOAD = TARGETS[ClaudeAi.id]
LIBRARY_JUDGES = tuple(target for target in TARGETS.values() if target.judges_libraries)
# The files in a skill's folder that some target reads with it.
COMPANIONS = tuple(name for target in TARGETS.values() for name in target.locations.companions)


def targets_named(names: Iterable[str]) -> list[Target]:
    """In the registry's order. Raises ValueError, in words for the user, on an unknown name."""
    wanted = {name.strip() for several in names for name in several.split(",")}
    for name in sorted(wanted - {*TARGETS, "all"}):
        meant = near_miss(name, TARGETS) or next((known for known in TARGETS if name and name in known), None)
        hint = did_you_mean(meant) if meant else f"The targets are {', '.join(TARGETS)} and all."
        raise ValueError(f"`{name}` is not a target. {hint}")
    return [target for target in TARGETS.values() if target.id in wanted or "all" in wanted]


def models_by_agent(names: Iterable[str]) -> dict[str, str]:
    """Each model goes to the agent whose own it is. Any other goes to the agents that are left."""
    patterns = {
        one.id: one.own_models for one in TARGETS.values() if isinstance(one, Agent) and one.own_models
    }
    own, foreign = {}, {}
    for name in filter(None, map(str.strip, names)):
        if owners := [agent for agent, pattern in patterns.items() if re.search(pattern, name.lower())]:
            own.update(dict.fromkeys(owners, name))
        else:
            foreign = dict.fromkeys(patterns, name)
    return foreign | own


@cache
def field_readers() -> dict[str, list[Target]]:
    """For each top-level field, the targets that honour it."""
    readers: dict[str, list[Target]] = {}
    for target in TARGETS.values():
        for name, field in target.schema.properties.items():
            if field.is_honoured:
                readers.setdefault(name, []).append(target)
    return readers


@cache
def audience_of(target: Target) -> Sequence[Target]:
    """The targets that may receive a skill which is written for this one."""
    return target.audience(tuple(TARGETS.values()))


def program_titles(targets: Iterable[Target]) -> list[str]:
    """For a message that says who does something. A target that stands for others does nothing itself."""
    return [target.title for target in targets if list(audience_of(target)) == [target]]


def readers_by_keys(header: Header, name: str) -> list[Target]:
    """Of the targets that honour a field, those that know the most of the keys inside its value."""
    readers = field_readers().get(name, [])
    keys = {key.text for node in header.entries[name][1].walk() for key, _ in node.pairs()}
    known = [len(keys & _keys_in(reader.schema.properties[name])) for reader in readers]
    return [reader for reader, count in zip(readers, known, strict=True) if count == max(known)]


@cache
def _keys_in(field: Field) -> frozenset[str]:
    inner = [*field.properties.values(), *([field.items] if field.has_items else [])]
    return frozenset(field.properties).union(*map(_keys_in, inner))


def _named_in_metadata(header: Header) -> dict[Target, str]:
    if "metadata" not in header.entries:
        return {}
    keys = header.entries_of(header.entries["metadata"][1])
    return {target: f"metadata.{key}" for key, target in _metadata_signatures().items() if key in keys}


@cache
def _metadata_signatures() -> dict[str, Target]:
    return {
        key: target
        for target in field_readers()["metadata"]
        for key, field in target.schema.properties["metadata"].properties.items()
        if field.is_signature
    }


def guessed_targets(header: Header) -> dict[Target, str]:
    """The agents whose unmistakable fields the frontmatter uses, each with such a field."""
    guesses = _named_in_metadata(header)
    named = set(guesses)
    for name in header.entries:
        readers = field_readers().get(name, [])
        if name in STANDARD.schema.properties or named.intersection(readers):
            continue
        if len(readers) > 1 and header.entries[name][1].kind != "scalar":
            # Where agents define a field differently, a form that no common agent has is a sign too.
            first, *others = readers_by_keys(header, name)
            if not others and not first.judges_libraries:
                guesses.setdefault(first, name)
        for target in readers:
            field = target.schema.properties[name]
            inner = header.entries_of(header.entries[name][1])
            # A map is the agent's only if it has one of the agent's keys.
            if field.is_signature and (not field.properties or inner.keys() & field.properties):
                guesses.setdefault(target, name)
    return guesses
