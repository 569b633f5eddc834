"""Validates a value against a JSON Schema.

Importing jsonschema takes longer than checking a hundred skills, and nearly every value is valid. So it is
imported only to say what is wrong with one, or for a keyword that is not known here.
"""

import re
from typing import Any

from skill_lsp.targets.schema import ANNOTATIONS

Schema = dict[str, Any]

_TYPES = {"array": list, "object": dict, "string": str}


def first_error(schema: Schema, value: Any) -> Any:
    """A `jsonschema.ValidationError`, or None."""
    try:
        if _passes(value, schema, schema):
            return None
    except NotImplementedError:
        pass
    from jsonschema import Draft202012Validator
    from referencing import Registry

    # An empty registry keeps it from fetching a `$ref`.
    return next(Draft202012Validator(schema, registry=Registry()).iter_errors(value), None)


def _passes(value: Any, schema: Schema | bool, root: Schema) -> bool:
    if isinstance(schema, bool):
        return schema
    return all(_meets(value, keyword, schema, root) for keyword in schema if keyword not in ANNOTATIONS)


def _meets(value: Any, keyword: str, schema: Schema, root: Schema) -> bool:
    wanted = schema[keyword]
    match keyword:
        case "$ref" if wanted.startswith("#/$defs/"):
            return _passes(value, root["$defs"][wanted.removeprefix("#/$defs/")], root)
        case "allOf":
            return all(_passes(value, part, root) for part in wanted)
        case "not":
            return not _passes(value, wanted, root)
        case "if":
            return _passes(value, schema.get("then" if _passes(value, wanted, root) else "else", True), root)
        case "then" | "else":
            return True
        case "type" if (names := {wanted} if isinstance(wanted, str) else {*wanted}) <= _TYPES.keys():
            return any(isinstance(value, _TYPES[name]) for name in names)
        case "enum" if all(isinstance(word, str) for word in wanted):
            return value in wanted
        case "pattern":
            return not isinstance(value, str) or re.search(wanted, value) is not None
        case "minimum":
            return not (_is_number(value) and value < wanted)
        case "exclusiveMinimum":
            return not (_is_number(value) and value <= wanted)
        case "maximum":
            return not (_is_number(value) and value > wanted)
        case "items":
            return not isinstance(value, list) or all(_passes(item, wanted, root) for item in value)
        case "required":
            return not isinstance(value, dict) or all(key in value for key in wanted)
        case "properties" | "additionalProperties" if not isinstance(value, dict):
            return True
        case "properties":
            return all(_passes(value[key], part, root) for key, part in wanted.items() if key in value)
        case "additionalProperties":
            others = value.keys() - schema.get("properties", {}).keys()
            return all(_passes(value[key], wanted, root) for key in others)
    raise NotImplementedError(keyword)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
