"""One difference, for the targets that it is the same for."""

from collections.abc import Iterable
from typing import Literal

from skill_lsp.review.capabilities.capability import CapabilityKind
from skill_lsp.text.records import NamedTuple

ChangeKind = (
    Literal["added", "removed", "moved", "renamed", "status", "command", "invocation", "listing", "budget"]
    | Literal["cost", "withheld", "finding"]
    | CapabilityKind
)


class TokenCost(NamedTuple):
    """Both are estimates."""

    tokens: int
    body_tokens: int


class Difference(NamedTuple):
    kind: ChangeKind
    before: str | TokenCost | None
    after: str | TokenCost | None
    # The skill can do more than before, or do it with less asking.
    widens: bool = False
    stops_loading: bool = False


class SkillChange(NamedTuple):
    name: str
    path: str
    kind: ChangeKind
    targets: tuple[str, ...]
    before: str | TokenCost | None
    after: str | TokenCost | None
    widens: bool
    stops_loading: bool


def merged(
    name: str, path: str, differences: Iterable[tuple[Difference, Iterable[str]]]
) -> list[SkillChange]:
    """Each difference comes with the targets that have it."""
    targets: dict[Difference, dict[str, None]] = {}
    for difference, ids in differences:
        targets.setdefault(difference, {}).update(dict.fromkeys(ids))
    return [SkillChange(name, path, one.kind, tuple(ids), *one[1:]) for one, ids in targets.items()]
