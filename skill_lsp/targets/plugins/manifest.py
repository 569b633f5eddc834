"""A JSON file that describes a plugin or a marketplace, as one target reads it."""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from skill_lsp.document.json.reader import STRICT, JsonDialect, json_in
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.decode import Decoded, FieldValue, KeyPath, decode, misspelt_key
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.schema import Field, root_field
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind, Problem
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code

T = TypeVar("T")

REFUSES_PLUGIN = "refuse the whole plugin"
REFUSES_MARKETPLACE = "refuse the whole marketplace"
_PARSING = Parsing()


class _Contents(NamedTuple):
    # What the author meant, even if the target cannot read it.
    value: dict[str, Any]
    header: Header | None
    is_readable: bool
    # Both in the order of the text.
    problems: Sequence[Problem]
    field_values: Sequence[FieldValue] = ()


class ManifestKind(NamedTuple):
    schema_file: str
    # Completes "so AGENT will ..." for a fault that costs the whole file.
    refusal: str = REFUSES_PLUGIN
    dialect: JsonDialect = STRICT
    # Other programs put U+FFFD in place of bytes that are not UTF-8.
    needs_utf8: bool = False

    @property
    def schema(self) -> Field:
        return root_field(self.schema_file)

    def read(self, document: Document) -> _Contents:
        if document.unreadable:
            # The agent may still read a file that skill-lsp did not.
            return _Contents({}, None, False, [document.unreadable.costing("alters")])
        reader = json_in(document)
        header, is_map = reader.header, isinstance(reader.value, dict)
        faults = reader.faults(self.dialect)
        if self.needs_utf8 and document.undecodable and not faults:
            faults = [document.undecodable]
        if header is None or not is_map or faults:
            problems = [self._cost_of(fault) for fault in faults or [_NOT_A_MAP]]
            return _Contents(reader.value if is_map else {}, header, False, problems)
        decoded = decode(header, self.schema, _PARSING)
        problems = [
            problem._replace(outcome=self.refusal) if problem.effect == "rejects" else problem
            for problem in decoded.problems
        ]
        problems = sorted([*problems, *_misspelt_keys(decoded)], key=_start_of_problem)
        return _Contents(
            reader.value, header, True, problems, sorted(decoded.field_values, key=_start_of_value)
        )

    def _cost_of(self, fault: Fault) -> Problem:
        is_our_limit = fault.kind is FaultKind.LIMIT_EXCEEDED
        return fault.costing("alters") if is_our_limit else fault.costing("rejects", self.refusal)


_NOT_A_MAP = FaultKind.MALFORMED_AGENT_CONFIG.at(
    FILE_START, "The file holds no keys and values", "Put them between `{` and `}`."
)


def _start_of_problem(problem: Problem) -> int:
    return problem.fault.span.start


def _start_of_value(value: FieldValue) -> int:
    return value.node.start


def _misspelt_keys(decoded: Decoded) -> Iterator[Problem]:
    """Any other unknown key is left alone, since one file often serves several programs."""
    header = decoded.header
    for key, within, parent in decoded.unknown:
        if (meant := near_miss(key.text, parent.properties)) and not header.find((*within, meant)):
            fault = misspelt_key(header.span(key), key.text, meant, header.scalar_for)
            yield fault.costing("harmless" if parent.properties[meant].is_inert else "alters", "ignore it")


class Manifest:
    """The whole file, or with `at` one value in it. Its faults carry the file's path."""

    def __init__(self, path: str, kind: ManifestKind, document: Document, at: KeyPath = ()) -> None:
        self.path = path
        self.kind = kind
        self.document = document
        self.at = at
        self._contents: _Contents = document.derived(kind.read)
        self.header = self._contents.header
        # False if the target takes nothing from the file.
        self.is_readable = self._contents.is_readable

    @classmethod
    def read(cls, path: str, kind: ManifestKind, env: Environment) -> "Manifest":
        return cls(path, kind, env.config_files.document(path))

    def __getitem__(self, step: str | int) -> "Manifest":
        """The part under a key or an index, which need not exist."""
        return Manifest(self.path, self.kind, self.document, (*self.at, step))

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    @cached_property
    def value(self) -> Any:
        """As it is written, whether or not it is valid. None if it is missing."""
        value: Any = self._contents.value
        for step in self.at:
            if isinstance(value, list) and isinstance(step, int):
                value = value[step]
            else:
                value = value.get(step) if isinstance(value, dict) else None
        return value

    @property
    def text(self) -> str:
        """Empty unless the value is a string."""
        return self.value if isinstance(self.value, str) else ""

    @property
    def key(self) -> str:
        """The nearest key above the value."""
        return next(step for step in reversed(self.at) if isinstance(step, str))

    def items(self) -> "list[Manifest]":
        """Those of a list. Any other value that is there is its own only item."""
        if isinstance(self.value, list):
            return [self[index] for index in range(len(self.value))]
        return [] if self.value is None else [self]

    def strings(self) -> "list[Manifest]":
        return [item for item in self.items() if isinstance(item.value, str)]

    def members(self) -> "dict[str, Manifest]":
        return {key: self[key] for key in self.value} if isinstance(self.value, dict) else {}

    @property
    def span(self) -> Span:
        """Where the value is written, or the start of the file."""
        pair = self.header.find(self.at) if self.header and self.at else None
        return self.header.value_span(pair) if self.header and pair else FILE_START

    @property
    def key_span(self) -> Span:
        pair = self.header.find(self.at) if self.header and self.at else None
        return self.header.span(pair[0]) if self.header and pair else FILE_START

    @property
    def problems(self) -> list[Problem]:
        """What the JSON parser and the schema find in this part."""
        return [p.in_file(self.path) for p in self._inside(self._contents.problems, _start_of_problem)]

    @property
    def field_values(self) -> Sequence[FieldValue]:
        return self._inside(self._contents.field_values, _start_of_value)

    def _inside(self, found: Sequence[T], start_of: Callable[[T], int]) -> Sequence[T]:
        if not self.at or not found:
            return found
        if not self.is_readable:
            return ()
        first, last = (bisect_left(found, end, key=start_of) for end in (self.key_span.start, self.span.end))
        return found[first:last]

    def fault(
        self, kind: FaultKind, cause: str, remedy: str, *, meant: str | None = None, is_safe: bool = False
    ) -> Fault:
        """At a string or number, or else at its key. `meant` is a string to offer in its place."""
        span = self.key_span if isinstance(self.value, list | dict) else self.span
        fix = None
        if meant is not None:
            written = json.dumps(meant, ensure_ascii=False)
            fix = Fix.replacing(span, written, f"Change to {code(meant)}", safe=is_safe)
        return Fault(span, cause, remedy, fix=fix, kind=kind, path=self.path)

    def invalid(self, cause: str, remedy: str) -> Fault:
        return self.fault(FaultKind.INVALID_MANIFEST, cause, remedy)
