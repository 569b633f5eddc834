"""The JSON Schemas in schema/, read into fields. docs/architecture.md explains the annotations."""

import json
import os
import re
from functools import cache, cached_property
from typing import Any, Literal

from skill_lsp.text.units import Unit

Violation = Literal["rejects", "ignored", "cuts", "discouraged", "tolerated"]

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# A wheel has the schemas inside the package, and a checkout has them beside it.
_FOLDER = os.path.join(
    _PACKAGE if os.path.isdir(f"{_PACKAGE}/schema") else os.path.dirname(_PACKAGE), "schema"
)
# Keywords that the agent's typing or units have a part in, and so the decoder applies itself.
_DECODED = {
    "type",
    "properties",
    "additionalProperties",
    "items",
    "required",
    "minLength",
    "maxLength",
    "enum",
}
_ANNOTATIONS = {"$schema", "$id", "$defs", "$comment", "title", "description", "examples", "default"}
_INHERITED = ("x-violation", "x-unit", "x-null-is-absent", "x-inert", "x-outcome", "x-exact-types")


@cache
def read_schema(file_name: str) -> dict[str, Any]:
    with open(os.path.join(_FOLDER, file_name), "rb") as file:
        schema: dict[str, Any] = json.load(file)
    return schema


@cache
def root_field(file_name: str) -> "Field":
    return Field(read_schema(file_name), file_name, {})


class Field:
    """One schema, with its `$ref` followed and its parents' annotations inherited."""

    def __init__(self, schema: dict[str, Any], file_name: str, parent: dict[str, Any]) -> None:
        while "$ref" in schema:
            schema = dict(schema)
            other_file, _, name = schema.pop("$ref").partition("#/$defs/")
            file_name = other_file or file_name
            schema = read_schema(file_name)["$defs"][name] | schema
        self.schema = schema = {key: parent[key] for key in _INHERITED if key in parent} | schema
        self._file_name = file_name
        types = schema.get("type", ())
        self.types: tuple[str, ...] = (types,) if isinstance(types, str) else tuple(types)
        self.help: str = schema.get("description", "")
        self.required: list[str] = schema.get("required", [])
        self.limit: int | None = schema.get("maxLength")
        self.unit: Unit = schema.get("x-unit", "code-points")
        self.violation: Violation = schema.get("x-violation", "ignored")
        self.null_is_absent: bool = schema.get("x-null-is-absent", True)
        # Accepted, but with no behaviour.
        self.is_inert: bool = schema.get("x-inert", False)
        self.is_honoured = "x-refused" not in schema and "x-unimplemented" not in schema
        self.is_for_rules = "x-syntax" in schema or "x-needs" in schema
        self.cleaning: str | None = schema.get("x-clean")
        self.needs_text = "minLength" in schema
        self.bans: list[dict[str, Any]] = schema.get("x-forbidden", [])
        self.words: list[str] | None = schema.get("enum")
        self.limits_text = self.limit is not None or self.needs_text or bool(self.bans or self.words)

    def get(self, keyword: str, default: Any = None) -> Any:
        return self.schema.get(keyword, default)

    @cached_property
    def properties(self) -> dict[str, "Field"]:
        return {name: self._child(schema) for name, schema in self.get("properties", {}).items()}

    @cached_property
    def other_properties(self) -> "Field | None":
        """The schema of keys that `properties` does not name, where any key is allowed."""
        schema = self.get("additionalProperties")
        return self._child(schema) if isinstance(schema, dict) else None

    @cached_property
    def items(self) -> "Field":
        return self._child(self.get("items", {}))

    @cached_property
    def banned(self) -> re.Pattern[str]:
        """Matches where any of `bans` does, in a group named for its index."""
        return re.compile("|".join(f"(?P<_{index}>{ban['pattern']})" for index, ban in enumerate(self.bans)))

    @cached_property
    def constraints(self) -> dict[str, Any]:
        """The keywords that are left for jsonschema."""
        return {
            keyword: value
            for keyword, value in self.schema.items()
            if keyword not in _DECODED and keyword not in _ANNOTATIONS and not keyword.startswith("x-")
        }

    @property
    def choices(self) -> list[str]:
        """The values worth offering: all that are allowed, or the known ones of an open set."""
        words = ["true", "false"] if "boolean" in self.types else []
        return [*words, *filter(None, self.get("enum", [])), *self.get("x-known", [])]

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

    def _child(self, schema: dict[str, Any]) -> "Field":
        return Field(schema, self._file_name, self.schema)
