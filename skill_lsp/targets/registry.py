"""Every target, and questions about them all."""

from collections.abc import Iterable
from functools import cache

from skill_lsp.document.yaml.header import Header
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.agents.antares import Antares
from skill_lsp.targets.agents.claude_code.target import ClaudeCode
from skill_lsp.targets.agents.cmagent.target import Cmagent
from skill_lsp.targets.agents.codex.target import Codex
from skill_lsp.targets.agents.copilot.target import Copilot
from skill_lsp.targets.agents.cursor import Cursor
from skill_lsp.targets.agents.gemini.target import Gemini
from skill_lsp.targets.agents.infer import Infer
from skill_lsp.targets.agents.neenee import Neenee
from skill_lsp.targets.agents.opencode.target import OpenCode
from skill_lsp.targets.agents.shadowcode import ShadowCode
from skill_lsp.targets.agents.standard import Standard
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.target import Target
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import did_you_mean


class _Antares(Antares, Agent):
    locations = Locations(
        Antares.project_roots,
        Antares.user_roots,
        False,
        Antares.walk,
        Antares.own_folders,
        Antares.relocations,
    )
    parsing = Parsing(
        needs_utf8=False,
        fences=Antares.fences,
        needs_header=False,
        dialect=Antares.dialect,
        coercions=Antares.coercions,
    )


_KINDS = (
    Standard,
    Cmagent,
    Neenee,
    ShadowCode,
    _Antares,
    Infer,
    ClaudeCode,
    Codex,
    Gemini,
    OpenCode,
    Copilot,
    Cursor,
)
TARGETS: dict[str, Target] = {kind.id: kind() for kind in _KINDS}
STANDARD = TARGETS[Standard.id]


def targets_named(names: Iterable[str]) -> list[Target]:
    """In the registry's order. Raises ValueError, in words for the user, on an unknown name."""
    wanted = {name.strip() for several in names for name in several.split(",")}
    for name in sorted(wanted - {*TARGETS, "all"}):
        meant = near_miss(name, TARGETS) or next((known for known in TARGETS if name and name in known), None)
        hint = did_you_mean(meant) if meant else f"The targets are {', '.join(TARGETS)} and all."
        raise ValueError(f"`{name}` is not a target. {hint}")
    return [target for target in TARGETS.values() if target.id in wanted or "all" in wanted]


@cache
def field_readers() -> dict[str, list[Target]]:
    """For each top-level field, the targets that honour it."""
    readers: dict[str, list[Target]] = {}
    for target in TARGETS.values():
        for name, field in target.schema.properties.items():
            if field.is_honoured:
                readers.setdefault(name, []).append(target)
    return readers


def guessed_targets(header: Header) -> dict[Target, str]:
    """The agents whose unmistakable fields the frontmatter uses, each with such a field."""
    guesses: dict[Target, str] = {}
    for name in header.entries:
        if name in STANDARD.schema.properties:
            continue
        for target in field_readers().get(name, ()):
            field = target.schema.properties[name]
            inner = header.entries_of(header.entries[name][1])
            # A map is the agent's only if it has one of the agent's keys.
            if field.get("x-signature") and (not field.properties or inner.keys() & field.properties):
                guesses.setdefault(target, name)
    return guesses
