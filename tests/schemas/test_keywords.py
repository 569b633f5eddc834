"""The schemas use only known keywords, and in the way that skill-lsp reads them."""

import subprocess
import sys
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from skill_lsp.lint.example import sample
from skill_lsp.targets import schema as model
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.lists import Splitting
from skill_lsp.text.units import Unit


def named_fields(field):
    for name, inner in field.properties.items():
        yield name, inner
        yield from named_fields(inner)
    for inner in filter(None, [field.has_items and field.items, field.other_properties]):
        yield from named_fields(inner)


def maps_in(value, resolver):
    """Every map in a schema and in the definitions that it uses, each with the one that it refers to."""
    if isinstance(value, dict):
        shared = resolver.lookup(value["$ref"]) if "$ref" in value else None
        yield value, shared.contents if shared else {}
        if shared:
            yield from maps_in(shared.contents, shared.resolver)
        value = [inner for key, inner in value.items() if key != "$defs"]
    if isinstance(value, list):
        for inner in value:
            yield from maps_in(inner, resolver)


def test_every_schema_fits_the_meta_schema(schemas):
    Draft202012Validator.check_schema(schemas["meta.json"])
    validator = Draft202012Validator(schemas["meta.json"])
    names = sorted(schemas.keys() - {"meta.json"})
    assert len(names) > len(TARGETS)
    assert [(name, error.message) for name in names for error in validator.iter_errors(schemas[name])] == []


@pytest.mark.parametrize(
    "field",
    [
        {"x-violaton": "rejects"},
        {"maxlength": 3},
        {"x-unit": "words"},
        {"items": {"not": {"anyOf": [{"says": "starts with"}]}}},
        {"pattern": r"^\w+\Z"},
        {"pattern": "(?i)a"},
    ],
)
def test_the_meta_schema_refuses_a_mistake_at_any_depth(schemas, field):
    assert not Draft202012Validator(schemas["meta.json"]).is_valid({"properties": {"name": field}})


def test_the_meta_schema_and_the_code_know_the_same_values(schemas):
    meta = schemas["meta.json"]
    words = {name: one["enum"] for name, one in (meta["properties"] | meta["$defs"]).items() if "enum" in one}
    types = {
        "violation": model.Violation,
        "x-unit": Unit,
        "x-clean": model.Cleaning,
        "x-split": Splitting,
        "x-syntax": model.Syntax,
    }
    assert words == {name: list(get_args(literal)) for name, literal in types.items()}


def test_each_keyword_of_ours_serves_several_targets(schemas, registry):
    users = {keyword: set() for keyword in schemas["meta.json"]["properties"] if keyword.startswith("x-")}
    for target in TARGETS:
        for one, _ in maps_in({"$ref": f"{target}.json"}, registry.resolver()):
            for keyword in users.keys() & one.keys():
                users[keyword].add(target)
    assert [keyword for keyword, targets in users.items() if len(targets) < 2] == []


@pytest.mark.parametrize("target", TARGETS)
def test_no_constraint_is_both_in_a_definition_and_beside_its_use(registry, target):
    """A validator would apply both, and skill-lsp only the nearer."""
    pairs = maps_in({"$ref": f"{target}.json"}, registry.resolver())
    repeated = {keyword for one, shared in pairs for keyword in one.keys() & shared.keys()}
    assert {word for word in repeated if not word.startswith("x-")} <= {"$ref", "description", "examples"}


@pytest.mark.parametrize("target", TARGETS)
def test_every_field_has_help_and_an_example(target):
    fields = named_fields(TARGETS[target].schema)
    assert [name for name, field in fields if not (field.help and field.examples)] == []


@pytest.mark.parametrize("target", TARGETS)
def test_the_examples_are_valid_for_jsonschema_itself(registry, target):
    fields = TARGETS[target].schema.properties
    examples = {name: field.examples[0] for name, field in fields.items() if not field.is_refused}
    validator = Draft202012Validator({"$ref": f"{target}.json"}, registry=registry)
    assert [error.message for error in validator.iter_errors(examples)] == []


@pytest.mark.parametrize("target", TARGETS.values(), ids=TARGETS)
def test_every_quirk_is_of_a_field(target):
    assert [path for path in target.quirks if target.schema.at(tuple(path.split("."))) is None] == []


def test_an_ordinary_check_does_not_load_jsonschema(box):
    fields = "effort: low\nhooks: {Stop: [{hooks: [{type: command, command: date, timeout: 5}]}]}"
    config = 'exclude = ["old"]\n[rules]\nlong-body = "on"\n[[overrides]]\npaths = ["a"]\n'
    box.write({"tide-table/SKILL.md": sample(fields, name="Bad Name!!"), "skill-lsp.toml": config})
    command = [sys.executable, "-X", "importtime", "-m", "skill_lsp", "check", "--target", "all"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "invalid-name" in done.stdout
    assert "skill_lsp.targets.schema" in done.stderr
    assert "jsonschema" not in done.stderr
