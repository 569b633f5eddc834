"""One skill in a catalog: whether it is active, and under which command."""

from collections.abc import Hashable, Mapping
from typing import Any, Literal, TypeVar

from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Effect, Fault, FaultKind, Problem, Related
from skill_lsp.text.records import NamedTuple

Status = Literal["active", "shadowed", "rejected", "disabled"]
Traits = TypeVar("Traits")


class Summary(NamedTuple):
    """All that the rules across files need of a skill. It is small, and can be pickled and compared."""

    name: str
    description: str
    fields: Mapping[str, Any]
    name_span: Span
    rejection: str | None
    other_names: tuple[str, ...]
    search_terms: tuple[str, ...]
    traits: Hashable | None

    def sharing(self, other: "Summary") -> "Summary":
        """The same summary, made of the other's parts if it can be, which saves memory and pickling."""
        # Other values can be equal and still differ, as `1` and `true` do.
        if self.fields != other.fields or not all(type(value) is str for value in self.fields.values()):
            return self
        if self.traits is None and self == other:
            return other
        return self._replace(fields=other.fields)


class Entry:
    __slots__ = (
        "aliases", "candidate", "command", "condition", "description", "fields", "name", "name_span",
        "problems", "reason", "status", "summary",
    )  # fmt: skip

    def __init__(self, candidate: Candidate, summary: Summary) -> None:
        self.candidate = candidate
        self.summary = summary
        self.name = summary.name
        self.description = summary.description
        self.fields = summary.fields
        self.name_span = summary.name_span
        plugin = candidate.root.plugin
        # Why it is not active, or has no command.
        self.reason = summary.rejection or (plugin.refusal if plugin else None)
        self.status: Status = "active" if self.reason is None else "rejected"
        # What the user types, as the agent's menu shows it.
        self.command: str | None = None
        # Other commands that call the skill, shown or not.
        self.aliases: tuple[str, ...] = ()
        # When those commands work, if they do not always.
        self.condition: str | None = None
        self.problems: tuple[Problem, ...] = ()

    @property
    def path(self) -> str:
        return self.candidate.path

    @property
    def plugin_name(self) -> str:
        """Empty outside a plugin."""
        plugin = self.candidate.root.plugin
        return plugin.name if plugin else ""

    @property
    def is_user_invocable(self) -> bool:
        return self.fields.get("user-invocable", True) is True

    @property
    def is_model_invocable(self) -> bool:
        return self.fields.get("disable-model-invocation") is not True

    def traits(self, kind: type[Traits]) -> Traits:
        """What the target noted while it loaded the skill. If it never got that far, `kind`'s defaults."""
        traits = self.summary.traits
        return traits if isinstance(traits, kind) else kind()

    def deactivate(self, status: Status, reason: str) -> None:
        self.status, self.reason, self.command, self.aliases = status, reason, None, ()

    def report(
        self,
        kind: FaultKind,
        effect: Effect,
        cause: str,
        outcome: str,
        remedy: str,
        other: "Entry | None" = None,
    ) -> None:
        """Record a problem at the skill's name."""
        related = Related(other.path, other.name_span, "The other skill") if other else None
        self.problems += (
            Fault(self.name_span, cause, remedy, kind=kind, related=related).costing(effect, outcome),
        )


def active(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.status == "active"]
