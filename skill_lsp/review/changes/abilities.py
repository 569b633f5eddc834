"""The capabilities that a skill gains and loses, and whether each change lets it do more."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from skill_lsp.review.capabilities.capability import CAPABILITY_KINDS, Capability, CapabilityKind
from skill_lsp.review.changes.change import Difference
from skill_lsp.review.inspection import Inventory
from skill_lsp.targets.calling.tools import Tools
from skill_lsp.targets.registry import TARGETS, audience_of
from skill_lsp.targets.target import Target

# Pairing up what is lost with what is gained only helps the reader, so a long list goes without.
_MAX_PAIRED = 50


def acts_for(capability: Capability, target: Target) -> bool:
    return not capability.targets or any(one.id in capability.targets for one in audience_of(target))


def differences_in_capabilities(
    before: Sequence[Capability], after: Sequence[Capability], target: Target
) -> Iterator[tuple[Difference, Target]]:
    """Each with the target that has it."""
    if before == after:
        return
    programs = [one for one in audience_of(target) if len(audience_of(one)) == 1]
    for kind in CAPABILITY_KINDS:
        # Agents differ on what is inline shell, so the specification cannot stand for them here.
        actors = programs if kind == "shell" else [target]
        for actor in actors:
            old, new = (_details(side, kind, actor) for side in (before, after))
            yield from ((difference, actor) for difference in _differences(kind, old, new))


def _details(capabilities: Sequence[Capability], kind: CapabilityKind, target: Target) -> list[str]:
    return list(
        dict.fromkeys(one.detail for one in capabilities if one.kind == kind and acts_for(one, target))
    )


def _differences(kind: CapabilityKind, old: list[str], new: list[str]) -> Iterator[Difference]:
    if kind == "tool":
        return _differences_in_tools(old, new)
    pairs = _paired(_without(old, new), _without(new, old), partial(_is_edit, kind))
    return (Difference(kind, one, other, widens=other is not None) for one, other in pairs)


def _is_edit(kind: CapabilityKind, old: str, new: str) -> bool:
    """The same program with other arguments, or a hook that keeps its event or its command."""
    if kind == "hook":
        return any(one == other for one, other in zip(old.split(": ", 1), new.split(": ", 1), strict=False))
    return kind == "shell" and old.split()[:1] == new.split()[:1]


def _differences_in_tools(old: list[str], new: list[str]) -> Iterator[Difference]:
    lost, gained = _without(old, new), _without(new, old)
    for one, other in _paired(lost, gained, lambda one, other: _covers(one, other) or _covers(other, one)):
        if not (one and other and _covers(one, other) and _covers(other, one)):
            widens = other is not None and not any(_covers(rule, other) for rule in old)
            yield Difference("tool", one, other, widens)


def differences_in_withheld(old: list[str], new: list[str]) -> Iterator[Difference]:
    """Of the tools that a skill gives up."""
    for rule in _without(old, new):
        if not any(_covers(other, rule) for other in new):
            yield Difference("withheld", rule, None, widens=True)
    for rule in _without(new, old):
        if not any(_covers(other, rule) for other in old):
            yield Difference("withheld", None, rule)


def _covers(rule: str, other: str) -> bool:
    """By the agent that knows the tool, since the rest treat a rule as a plain name."""
    name = Tools().name_in(rule)
    tools = next((target.tools for target in TARGETS.values() if name in target.tools.specifiers), Tools())
    return tools.covers(rule, other)


def new_warnings(before: Inventory | None, after: Inventory) -> Iterator[Difference]:
    """They catch a script that has become harmful without naming a new host or credential."""
    old, new = ([] if before is None else _warnings(before)), _warnings(after)
    return (Difference("finding", None, warning, widens=True) for warning in _without(new, old))


def _warnings(inventory: Inventory) -> list[str]:
    """Without their places, which move."""
    return [
        f"{finding.rule}: {finding.snippet.marked.of(finding.snippet.text).strip() or finding.message}"
        for finding in inventory.findings
        if finding.severity != "info"
    ]


def _without(items: list[str], others: list[str]) -> list[str]:
    unwanted = set(others)
    return [item for item in items if item not in unwanted]


def _paired(
    lost: list[str], gained: list[str], is_related: Callable[[str, str], bool]
) -> list[tuple[str | None, str | None]]:
    pairs: list[tuple[str | None, str | None]] = []
    left = dict.fromkeys(lost)
    for new in gained:
        candidates = left if max(len(lost), len(gained)) <= _MAX_PAIRED else {}
        old = next((one for one in candidates if is_related(one, new)), None)
        left.pop(old or "", None)
        pairs.append((old, new))
    return pairs + [(old, None) for old in left]
