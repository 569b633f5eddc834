"""A skill as a target's own code sees it."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import Token
from skill_lsp.document.yaml.tree import Node
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate, Plugin
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.decode import Decoded, FieldValue, UnknownKey
from skill_lsp.targets.schema import Field
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, SKIPS, Fault, FaultKind, Problem
from skill_lsp.text.lists import split_items
from skill_lsp.text.records import NamedTuple


class Item(NamedTuple):
    text: str
    span: Span


class ParsedSkill:
    """A target may name the skill and add problems. It cannot change or remove a problem."""

    def __init__(
        self,
        candidate: Candidate,
        document: Document,
        env: Environment,
        package: Package,
        schema: Field,
        decoded: Decoded | None,
        body: Span,
        find_tokens: "Callable[[ParsedSkill], list[Token]]",
    ) -> None:
        self.candidate = candidate
        # The plugin that this target takes the skill from.
        self.plugin: Plugin | None = candidate.root.plugin
        self.document = document
        self.env = env
        self.package = package
        self.schema = schema
        # The frontmatter as this target reads it, after any repair.
        self.header = decoded.header if decoded else None
        self.fields: Mapping[str, Any] = decoded.fields if decoded else {}
        self.unknown: Sequence[UnknownKey] = decoded.unknown if decoded else ()
        self.field_values: Sequence[FieldValue] = decoded.field_values if decoded else ()
        self.body = body
        self.name = candidate.default_name
        self.description = ""
        # Names that the skill also answers to, and that can collide as its own name can.
        self.other_names: tuple[str, ...] = ()
        # Words that a search finds it by, besides those of its name and description.
        self.search_terms: tuple[str, ...] = ()
        # What else the target needs to know of the skill in a catalog, as a NamedTuple of its own.
        self.traits: Hashable | None = None
        self._find_tokens = find_tokens
        self._problems: list[Problem] = []
        self._if_asked_for: Iterable[Problem] = ()

    @property
    def body_text(self) -> str:
        return self.body.of(self.document.text)

    @cached_property
    def tokens(self) -> list[Token]:
        return self._find_tokens(self)

    @property
    def inline_commands(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "shell"]

    def span(self, *path: str | int) -> Span:
        """Where the value is written, or the start of the file if it is not."""
        pair = self.header and self.header.find(path)
        return self.header.value_span(pair) if self.header and pair else FILE_START

    def key_span(self, *path: str | int) -> Span:
        pair = self.header and self.header.find(path)
        return self.header.span(pair[0]) if self.header and pair else FILE_START

    def is_set_by_manifest(self, name: str) -> bool:
        """Whether a plugin's manifest gives the field, in place of any that the file has."""
        declared = self.candidate.root.declared
        return declared is not None and name in dict(declared.fields)

    def items(self, name: str) -> list[Item]:
        """The text items of a top-level field that the target keeps."""
        if name not in self.fields:
            return []
        if self.header is None or self.is_set_by_manifest(name):
            pieces = split_items(self.fields[name], self.schema.properties[name].split or "commas")
            return [Item(text, FILE_START) for _, text in pieces]
        return self.items_in(self.schema.properties[name], self.header.entries[name][1])

    def items_in(self, field: Field, value: Node) -> list[Item]:
        """The text items of a list, or of a string split as its schema says."""
        assert self.header is not None
        is_list = value.kind == "list"
        way = field.split if not is_list or field.quirks.splits_list_items else None
        items = []
        nodes = value.children if is_list else [value]
        for node in nodes:
            if node.kind == "scalar" and node.text:
                pieces = split_items(node.text, way) if way else [(0, node.text)]
                items += [Item(text, self.header.span_within(node, text, offset)) for offset, text in pieces]
        return items

    @property
    def is_rejected(self) -> bool:
        return any(problem.effect == "rejects" for problem in self._problems)

    def faults_in(self, field: str) -> list[Fault]:
        return [problem.fault for problem in self._problems if problem.fault.field == field]

    def report(self, *problems: Problem) -> None:
        self._problems += problems

    def report_if_asked_for(self, problems: Iterable[Problem]) -> None:
        """For what matters only to someone who names this target. A generator is run only then."""
        self._if_asked_for = problems

    def reject(self, kind: FaultKind, span: Span, cause: str, remedy: str, detail: str = "") -> None:
        self.report(kind.at(span, cause, remedy).costing("rejects", SKIPS, detail=detail))

    def mark_known(self, key: str) -> None:
        """The target has dealt with a key that it does not read, so no rule should call it unknown."""
        self.unknown = [unknown for unknown in self.unknown if unknown.key.text != key]
