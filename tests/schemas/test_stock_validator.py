"""A stock validator gives the answer that `check` gives, but for the differences in docs/schemas.md."""

import json
import re
import shutil
import subprocess
from itertools import product

import pytest
from jsonschema import Draft202012Validator

from skill_lsp.lint.example import sample
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.schema import root_field

VALUE_RULES = {
    "missing-field",
    "wrong-type",
    "invalid-name",
    "invalid-value",
    "field-too-long",
    "refused-field",
}
MISSING = object()
VALUES = [MISSING, None, True, 7, "", "word", "Two words!", [], ["word"], [7], {}, {"key": "word"}]
TEXTS = [
    *map("".join, product("a-A_.<é", repeat=2)),
    *("a-1", "a--b", "a b", "a:b", "a/b", "/a", "a-\n", "a\tb", "a\xa0b", "my-claude", " ", "\n", "\u3000"),
    *("#1a2B3c", "#1a2B3c\n", "#1a2B3", "http://a", " http://a"),
]
# The agent takes these values, and the warning is about the command or the listing that comes of them.
LOADED_WITH_A_WARNING = {
    "codex": [{"name": "Two words!"}],
    "neenee": [{"name": "Two words!"}],
    "gemini": [{"name": ""}, {"description": ""}],
    "opencode": [{"name": ""}, {"name": "Two words!"}],
}


def variants(field, example, seen):
    """The example with one change each: in itself, or anywhere further in."""
    yield example
    yield from VALUES
    yield from field.words
    if field.limit:
        yield from ("a" * field.limit, "a" * (field.limit + 1))
    if field.bans or field.pattern:
        # A validator does not trim the text before it looks for what is banned.
        yield from (text for text in TEXTS if not (field.bans and field.cleaning and text != text.strip()))
    if "integer" in field.types or "number" in field.types:
        yield from (0, -1, 65_536) if "string" not in field.types else (0,)
    if field.has_items:
        items = variants(field.items, example[0] if isinstance(example, list) else "word", seen)
        # Between brackets, an item cannot be left empty.
        left_out = (MISSING, None) if field.items.empty_is_absent else (MISSING,)
        yield from ([item] for item in items if item not in left_out)
    if field.other_properties:
        yield from ({"key": value} for value in VALUES if value is not MISSING)
    yield from changed_maps(field, example, seen)


def changed_maps(field, example, seen):
    for name, inner in field.properties.items():
        # All of Claude Code's events have one schema.
        if (shape := repr((inner.examples, inner.types, inner.has_items or name))) in seen:
            continue
        seen.add(shape)
        for value in variants(inner, inner.examples[0], seen):
            yield {key: one for key, one in (example | {name: value}).items() if one is not MISSING}


def as_yaml(fields):
    """A null is written as an empty value, which is how authors come to have one."""
    lines = (f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    return "".join(lines).replace(": null", ": ")


def disagreements(box, validator, cases, *arguments):
    """`cases` has the fields of each folder. An info leaves a validator free to answer either way."""
    severities = {folder: set() for folder in cases}
    for finding in box.cli("check", *arguments, "--format", "json").json["findings"]:
        if finding["rule"] in VALUE_RULES:
            severities[finding["path"].partition("/")[0]].add(finding["severity"])
    assert {bool(found) for found in severities.values()} == {True, False}
    is_exact = arguments == ("--target", "standard")
    return [
        (cases[folder], found)
        for folder, found in severities.items()
        if (is_exact or found != {"info"}) and validator.is_valid(cases[folder]) == bool(found - {"info"})
    ]


@pytest.mark.parametrize("target", TARGETS)
def test_frontmatter(box, schemas, registry, target):
    plain = {"name": "tide-table", "description": "Prints tide times."}
    changed = changed_maps(TARGETS[target].schema, plain, set())
    cases = {f"case-{number}": fields for number, fields in enumerate(changed)}
    box.write({f"{folder}/SKILL.md": f"---\n{as_yaml(one)}---\nBody.\n" for folder, one in cases.items()})
    box.write({"skill-lsp.toml": 'rules.name-folder-mismatch = "off"'})
    # The specification's schema needs no other file.
    others = {} if target == "standard" else {"registry": registry}
    validator = Draft202012Validator(schemas[f"{target}.json"], **others)
    expected = [(plain | change, {"warning"}) for change in LOADED_WITH_A_WARNING.get(target, [])]
    assert disagreements(box, validator, cases, "--target", target) == expected


def test_the_companion_file_of_codex(box, schemas):
    changed = changed_maps(root_field("codex-openai.json"), {}, set())
    # Whether an icon lies under `assets/` is not the schema's to say.
    cases = {
        f"case-{n}": one
        for n, one in enumerate(changed)
        if not re.search(r'"icon_\w+": [^{[n]', json.dumps(one))
    }
    for folder, fields in cases.items():
        box.write({f"{folder}/SKILL.md": sample(), f"{folder}/agents/openai.yaml": as_yaml(fields)})
    validator = Draft202012Validator(schemas["codex-openai.json"])
    assert disagreements(box, validator, cases, "--target", "codex") == []


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_patterns_mean_the_same_in_javascript(schemas):
    text = json.dumps(schemas)
    patterns = sorted({json.loads(found) for found in re.findall(r'"pattern": ("(?:\\.|[^"\\])*")', text)})
    texts = [*TEXTS, "med", "med\n", "٣", *map(chr, (*range(0x100), *range(0x2000, 0x2070), 0xFEFF, 0x1F600))]
    script = (
        "const [patterns, texts] = JSON.parse(fs.readFileSync(0));"
        "JSON.stringify(patterns.flatMap(p => texts.map(t => new RegExp(p, 'u').test(t))))"
    )
    output = subprocess.check_output(["node", "-p", script], input=json.dumps([patterns, texts]).encode())
    answers = zip(product(patterns, texts), json.loads(output), strict=True)
    different = [pair for pair, matches in answers if matches != bool(re.search(*pair))]
    # Python's `$` also matches before a last line end, which another pattern bans in the same field.
    assert different == [("-$", "a-\n")]
