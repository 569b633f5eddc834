"""The schemas are sound JSON Schema, and can be used by other tools."""

from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from referencing import Registry
from referencing.jsonschema import DRAFT202012

from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.schema import read_schema

FILES = sorted(path.name for path in Path(__file__).parent.with_name("schema").glob("*.json"))
REGISTRY = Registry().with_resources((name, DRAFT202012.create_resource(read_schema(name))) for name in FILES)


def named_fields(field):
    for name, inner in field.properties.items():
        yield name, inner
        yield from named_fields(inner)
    for inner in filter(None, [field.get("items") and field.items, field.other_properties]):
        yield from named_fields(inner)


@pytest.mark.parametrize("name", FILES)
def test_is_a_valid_schema(name):
    assert list(Draft202012Validator(Draft202012Validator.META_SCHEMA).iter_errors(read_schema(name))) == []


@pytest.mark.parametrize("target", TARGETS)
def test_every_field_has_help_and_an_example(target):
    fields = named_fields(TARGETS[target].schema)
    assert [name for name, field in fields if not (field.help and field.get("examples"))] == []


@pytest.mark.parametrize("target", TARGETS)
def test_the_examples_are_valid_for_jsonschema_itself(target):
    examples = {name: field.get("examples")[0] for name, field in TARGETS[target].schema.properties.items()}
    validator = Draft202012Validator({"$ref": f"{target}.json"}, registry=REGISTRY)
    assert [error.message for error in validator.iter_errors(examples)] == []
