"""What one target makes of one file."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.document.yaml.tree import Node
from skill_lsp.files.paths import name_of
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate, Plugin
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.constraints import text_problems, violated
from skill_lsp.targets.schema import Field, Violation
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import FILE_START, SKIPS, FaultKind, Problem
from skill_lsp.text.lines import line_around
from skill_lsp.text.lists import split_items
from skill_lsp.text.units import Unit, cut, measure, over_limit
from skill_lsp.text.wording import code

if TYPE_CHECKING:
    from skill_lsp.targets.target import Target

KeyPath = tuple[str | int, ...]

_MOST_BYTES_PER_CHARACTER = 4


class Item(NamedTuple):
    text: str
    span: Span


class UnknownKey(NamedTuple):
    """A key that the target does not read, with the path and the schema of the map that holds it."""

    key: Node
    within: KeyPath
    parent: Field


class FieldValue(NamedTuple):
    """A kept value whose schema has `x-syntax` or `x-needs`, for the rules that look inside it."""

    path: KeyPath
    field: Field
    key: Node
    node: Node
    value: Any


class Summary(NamedTuple):
    """All that the rules across files need of a skill. It is small, and can be pickled and compared."""

    name: str
    description: str
    fields: dict[str, Any]
    facts: dict[str, Any]
    name_span: Span
    rejection: str | None


class Skill:
    """Loaded, with what was lost on the way, or rejected, with the reason."""

    def __init__(
        self, target: "Target", candidate: Candidate, document: Document, env: Environment, package: Package
    ) -> None:
        self.target = target
        self.candidate = candidate
        self.document = document
        self.env = env
        self.package = package
        # The frontmatter as this target reads it, after any repair.
        self.header: Header | None = None
        # The values that the target keeps, typed and valid.
        self.fields: dict[str, Any] = {}
        self.unknown: list[UnknownKey] = []
        self.field_values: list[FieldValue] = []
        # What else the target has noted for its own later use.
        self.facts: dict[str, Any] = {}
        self.body = Span(0, len(document.text))
        self.name = candidate.default_name
        self.description = ""
        self.problems: list[Problem] = []
        # Why the target's walk never reaches the file.
        self.overlooked: Problem | None = None
        # The user named this target, and not just all of them.
        self.is_asked_for = False

    @property
    def rejection(self) -> Problem | None:
        for problem in self.problems:
            if problem.effect == "rejects" or self.document.unreadable:
                return self.overlooked or problem
        return self.overlooked

    @property
    def plugin(self) -> Plugin | None:
        """The plugin that this target takes the skill from."""
        return self.candidate.root.plugin

    @property
    def body_text(self) -> str:
        return self.body.of(self.document.text)

    @property
    def shell(self) -> str:
        """The program for inline shell."""
        return self.fields.get("shell") or self.target.prompt.default_shell or "sh"

    @cached_property
    def tokens(self) -> list[Token]:
        return self.target.tokens(self)

    def summary(self) -> Summary:
        rejection = self.rejection
        reason = rejection and rejection.fault.cause + (f" ({rejection.detail})" if rejection.detail else "")
        return Summary(self.name, self.description, self.fields, self.facts, self.span("name"), reason)

    def span(self, *path: str | int) -> Span:
        """Where the value is written, or the start of the file if it is not."""
        pair = self.header and self.header.find(path)
        return self.header.value_span(pair) if self.header and pair else FILE_START

    def key_span(self, *path: str | int) -> Span:
        pair = self.header and self.header.find(path)
        return self.header.span(pair[0]) if self.header and pair else FILE_START

    def items(self, name: str) -> list[Item]:
        """The text items of a top-level field that the target keeps."""
        if self.header is None or name not in self.fields:
            return []
        return self.items_in(self.target.schema.properties[name], self.header.entries[name][1])

    def items_in(self, field: Field, value: Node) -> list[Item]:
        """The text items of a list, or of a string split as its schema says."""
        assert self.header is not None
        is_list = value.kind == "list"
        way = field.get("x-split") if not is_list or field.get("x-split-items") else None
        items = []
        for node in value.children if is_list else [value]:
            if node.kind == "scalar" and node.text:
                pieces = split_items(node.text, way) if way else [(0, node.text)]
                items += [Item(text, self.header.span_within(node, text, offset)) for offset, text in pieces]
        return items

    def reject(self, kind: FaultKind, span: Span, cause: str, remedy: str, detail: str = "") -> None:
        self.problems.append(kind.at(span, cause, remedy).costing("rejects", SKIPS, detail=detail))

    def require_body(self) -> None:
        if not self.body_text.strip():
            end = len(self.document.text.rstrip())
            self.reject(
                FaultKind.EMPTY_BODY,
                Span(max(end - 3, 0), end),
                "The skill has no body",
                "Write its instructions.",
            )

    def limit_body(self, limit: int, unit: Unit, outcome: str) -> None:
        """Report the line at which the agent stops reading."""
        may_be_over = (self.body.end - self.body.start) * _MOST_BYTES_PER_CHARACTER > limit
        size = measure(self.body_text.strip(), unit) if may_be_over else 0
        if size > limit:
            end = self.body.start + len(cut(self.body_text, limit, unit))
            detail = over_limit(size, limit, unit)
            remedy = "Move detail to files that the body links to."
            span = line_around(self.document.text, end)
            self.problems.append(
                FaultKind.BODY_TOO_LONG.at(span, "The body is too long", remedy).costing(
                    "alters", outcome, detail=detail
                )
            )

    def require_valid_default_name(self) -> None:
        """Hold a name that came from the path to the rules for `name`."""
        if "name" not in self.fields and not any(problem.fault.field == "name" for problem in self.problems):
            label = "With no `name`, the " + ("file's name" if self.candidate.is_flat else "folder's name")
            field = self.target.schema.properties["name"]
            self.problems += text_problems(field, f"{label} is used, and it", self.name, FILE_START)

    def require_name_of_folder(self, violation: Violation) -> None:
        folder, name = name_of(self.candidate.folder), self.fields.get("name")
        if not name or name == folder:
            return
        field, span = self.target.schema.properties["name"], self.span("name")
        fix = Fix.replacing(span, as_scalar(folder), f"Change to {code(folder)}")
        is_valid = not text_problems(field, "", folder, span)
        if any(problem.fault.field == "name" for problem in self.problems):
            # Any other valid name would only differ from the folder's.
            self.problems = [
                problem.with_fix(fix)
                if is_valid and problem.fault.kind == FaultKind.INVALID_NAME
                else problem
                for problem in self.problems
            ]
            return
        if self.env.disk.listing(self.candidate.folder).has(".git") and self.candidate.root.scope == "loose":
            # A repository can be cloned, and installed, under any name.
            violation = "discouraged"
        cause = f"The name {code(name)} differs from the folder's, {code(folder)}"
        problem = violated(
            field, FaultKind.NAME_FOLDER_MISMATCH, span, cause, "Rename one of them.", violation
        )
        self.problems.append(problem.with_fix(fix) if is_valid else problem)
