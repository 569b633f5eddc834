"""The JSON Schemas in schema/, read into fields. schema/meta.json explains the `x-` keywords."""

import json
import os
import re
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, Literal

from skill_lsp.text.lists import Splitting
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import Unit

Violation = Literal["rejects", "ignored", "cuts", "discouraged", "tolerated"]
Cleaning = Literal["trim", "collapse", "lower"]
Syntax = Literal["arguments", "command", "events", "globs", "matcher", "regex", "tools"]
# What a rule can ask to see: the values of one syntax, or those that depend on other fields.
ValueKind = Syntax | Literal["needs"]

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# A wheel has the schemas inside the package, and a checkout has them beside it.
_FOLDER = os.path.join(
    _PACKAGE if os.path.isdir(f"{_PACKAGE}/schema") else os.path.dirname(_PACKAGE), "schema"
)
# The decoder applies these, since an agent's typing and units affect them.
_DECODED = {
    *("type", "properties", "additionalProperties", "items", "required"),
    *("minLength", "maxLength", "enum", "pattern", "not"),
}
ANNOTATIONS = {"$schema", "$id", "$defs", "$comment", "title", "description", "examples", "default"}
_INHERITED = ("x-violation", "x-unit", "x-inert")


class Quirks(NamedTuple):
    """How one agent treats one field, where that is too particular for a keyword in the schemas."""

    # Completes "so AGENT will ..." for a bad value, here or further in.
    outcome: str | None = None
    # The agent's coercions do not apply, here or further in.
    has_exact_types: bool = False
    # Each item of a list is split as a string would be.
    splits_list_items: bool = False
    # Some of the values, where any other is allowed too.
    known_values: tuple[str, ...] = ()
    # Values of the right type for which the agent refuses the skill.
    refused_values: tuple[str, ...] = ()
    # A key that authors write in place of this one, although it looks different.
    confused_with: str | None = None
    # Matches the keys that a later release may add to this map.
    new_keys: str | None = None
    # What the agent does instead, if it accepts the field and does not act on it.
    unimplemented: str | None = None


# By the field's keys, with dots between them.
QuirksByField = Mapping[str, Quirks]
_NO_QUIRKS = Quirks()


class Ban(NamedTuple):
    """A pattern that text must not contain."""

    pattern: str
    # What the message says before the text that matched.
    says: str
    remedy: str | None


@cache
def read_schema(file_name: str) -> dict[str, Any]:
    with open(os.path.join(_FOLDER, file_name), "rb") as file:
        schema: dict[str, Any] = json.load(file)
    return schema


@cache
def root_field(file_name: str) -> "Field":
    return Field(read_schema(file_name), file_name, {})


class Field:
    """One schema, with its `$ref` followed and what it inherits from its parent."""

    def __init__(
        self,
        schema: dict[str, Any],
        file_name: str,
        all_quirks: QuirksByField,
        parent: "Field | None" = None,
        key: str = "",
    ) -> None:
        while "$ref" in schema:
            schema = dict(schema)
            other_file, _, name = schema.pop("$ref").partition("#/$defs/")
            file_name = other_file or file_name
            schema = read_schema(file_name)["$defs"][name] | schema
        if parent:
            schema = {word: parent._schema[word] for word in _INHERITED if word in parent._schema} | schema
        self._schema: dict[str, Any] = schema
        self._file_name, self._all_quirks = file_name, all_quirks
        self._path: str = f"{parent._path}.{key}" if parent and parent._path else key
        self._read_shape(is_required=parent is not None and key in parent.required)
        self._read_limits()
        self._read_meaning()
        self._read_quirks(parent)
        # Any text is kept as it is, and no rule looks inside it.
        self.is_free_text = (
            self.takes_text
            and self.is_honoured
            and not (self.cleaning or self.limits_text or self.constraints or self.value_kinds)
        )

    def _read_shape(self, *, is_required: bool) -> None:
        schema = self._schema
        written = schema.get("x-expected-type") or schema.get("type", [])
        accepted = [written] if isinstance(written, str) else written
        # A field that takes any scalar reads it as text.
        implied = (
            ("null", "number", "boolean") if {"string", "number", "boolean"} <= {*accepted} else ("null",)
        )
        # What the value is read as.
        self.types: tuple[str, ...] = tuple(name for name in accepted if name not in implied)
        self.takes_text = "string" in self.types or not self.types
        self.required: list[str] = schema.get("required", [])
        self.has_items = "items" in schema
        self.empty_is_absent: bool = schema.get("x-empty-is-absent", False)
        takes_null = "type" not in schema or "null" in accepted
        self.null_is_absent: bool = schema.get(
            "x-null-is-absent", is_required or (takes_null and not self.empty_is_absent)
        )
        self.cleaning: Cleaning | None = schema.get("x-clean")
        self.split: Splitting | None = schema.get("x-split")

    def _read_limits(self) -> None:
        schema = self._schema
        self.needs_text = "minLength" in schema
        self.limit: int | None = schema.get("maxLength")
        self.unit: Unit = schema.get("x-unit", "code-points")
        self.words: list[str] = [word for word in schema.get("enum", ()) if word is not None]
        self.pattern: str | None = schema.get("pattern")
        self.bans = [
            Ban(ban["pattern"], ban.get("x-says", "contains"), ban.get("x-remedy"))
            for ban in schema.get("not", {}).get("anyOf", ())
        ]
        self.limits_text = self.limit is not None or any(
            (self.needs_text, self.bans, self.words, self.pattern)
        )
        # The keywords that are left for `validation.py`.
        self.constraints = {
            keyword: value
            for keyword, value in schema.items()
            if keyword not in _DECODED and keyword not in ANNOTATIONS and not keyword.startswith("x-")
        }
        self.is_refused = schema.get("not") == {}
        self.violation: Violation = schema.get("x-violation", "ignored")
        self.violation_if_missing: Violation | None = schema.get("x-missing")
        self.violation_if_too_long: Violation | None = schema.get("x-too-long")
        # An agent that ignores a bad value keeps text that only has a banned character.
        self.drops_bad_value = self.violation == "ignored" and any(
            (self.words, self.pattern, self.constraints)
        )
        self.remedy: str | None = schema.get("x-remedy")

    def _read_meaning(self) -> None:
        schema = self._schema
        self.help: str = schema.get("description", "")
        self.examples: list[Any] = schema.get("examples", [])
        self.default: object = schema.get("default")
        self.is_name: bool = schema.get("x-name", False)
        self.is_inert: bool = schema.get("x-inert", False)
        self.is_for_people: bool = schema.get("x-for-people", False)
        self.is_prose: bool = schema.get("x-prose", False)
        self.is_signature: bool = schema.get("x-signature", False)
        self.syntax: Syntax | None = schema.get("x-syntax")
        self.needs: dict[str, str | bool | None] = schema.get("x-needs", {})
        self.value_kinds: list[ValueKind] = [self.syntax] if self.syntax else []
        if self.needs:
            self.value_kinds.append("needs")

    def _read_quirks(self, parent: "Field | None") -> None:
        quirks = self._all_quirks.get(self._path, _NO_QUIRKS)
        if parent and (parent.quirks.outcome or parent.quirks.has_exact_types):
            quirks = quirks._replace(
                outcome=quirks.outcome or parent.quirks.outcome,
                has_exact_types=quirks.has_exact_types or parent.quirks.has_exact_types,
            )
        self.quirks: Quirks = quirks
        self.is_honoured = not self.is_refused and quirks.unimplemented is None

    @cached_property
    def properties(self) -> dict[str, "Field"]:
        return {key: self._child(schema, key) for key, schema in self._schema.get("properties", {}).items()}

    @cached_property
    def other_properties(self) -> "Field | None":
        """The schema of keys that `properties` does not name, where any key is allowed."""
        schema = self._schema.get("additionalProperties")
        return self._child(schema, "*") if isinstance(schema, dict) else None

    @cached_property
    def items(self) -> "Field":
        return self._child(self._schema.get("items", {}), "*")

    @cached_property
    def required_pattern(self) -> re.Pattern[str]:
        return re.compile(self.pattern or "")

    @cached_property
    def banned(self) -> re.Pattern[str]:
        """Matches where any of `bans` does, in a group named for its index."""
        return re.compile("|".join(f"(?P<_{index}>{ban.pattern})" for index, ban in enumerate(self.bans)))

    @property
    def choices(self) -> list[str]:
        """The values worth offering: all that are allowed, or the known ones of an open set."""
        switches = ["true", "false"] if "boolean" in self.types else []
        conditional = self._schema.get("then", {}).get("enum", [])
        values = [*switches, *filter(None, self.words), *conditional, *self.quirks.known_values]
        return [value for value in values if value not in self.quirks.refused_values]

    def lacking(self, values: Mapping[str, object]) -> list[str]:
        """The keys that a map with these values still needs."""
        conditional = [key for test, keys in self._variants if _passes(values, test) for key in keys]
        return [key for key in (*self.required, *conditional) if key not in values]

    def for_other_variants(self, values: Mapping[str, object]) -> set[str]:
        """The keys that only another variant of the map needs, such as `url` in a hook of type `command`."""
        needed = {key for test, keys in self._variants if _passes(values, test) for key in keys}
        return {key for _, keys in self._variants for key in keys} - needed if needed else set()

    @cached_property
    def _variants(self) -> list[tuple[dict[str, Any], list[str]]]:
        """Each test of a map's values, with the keys that a map which passes it needs."""
        rules = (rule for rule in self._schema.get("allOf", ()) if "required" in rule.get("then", ()))
        return [(rule["if"]["properties"], rule["then"]["required"]) for rule in rules]

    def at(self, path: "tuple[str | int, ...]") -> "Field | None":
        """The field at a path of keys and indexes."""
        field: Field | None = self
        for step in path:
            if field is None:
                return None
            field = (
                field.items if isinstance(step, int) else field.properties.get(step, field.other_properties)
            )
        return field

    def _child(self, schema: dict[str, Any], key: str) -> "Field":
        return Field(schema, self._file_name, self._all_quirks, self, key)


def _passes(values: Mapping[str, object], test: dict[str, Any]) -> bool:
    return all(values.get(key) in wanted["enum"] for key, wanted in test.items())
