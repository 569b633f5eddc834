"""Headers that libyaml refuses. Each verdict and description is that of the npm package `yaml` 2.9.0."""

import pytest

SKILL = ".pi/skills/tide-table/SKILL.md"
ACCEPTED = [
    ("description: Tides.\n  : of today", "Tides."),
    ("description: Tides.\n:", "Tides."),
    ('description: "Tides."\n : a\n   b\nlicense: MIT', "Tides."),
    ("description: |-\n  Tides\n  : of today\n: a", "Tides\n: of today"),
    ("description: Tides.\nkey:\n  - a\n  : b", "Tides."),
    ("description: Tides.\nkey:\n  a: b\n    : c", "Tides."),
    ("description: Tides.\nkey:\n  : a\nother:\n  - : b", "Tides."),
    ("license: MIT\ndescription\n  : Tides.", "Tides."),
    ("key: {}:\ndescription: Tides.", "Tides."),
    ("argument-hint: [port]: its name\r\ndescription: Tides.", "Tides."),
    ("description: Tides.\nkey:\n  - a: [b,\n      c] : d", "Tides."),
    ("description: Tides.\nkey: [\n  a:,\n  :b,\n  : c\n]", "Tides."),
    ("description: Tides.\nkey: {a: ?b, c: [Bash(git:?*)], d: !e}", "Tides."),
    ("description: Tides.\nkey: {a\n  : b}", "Tides."),
    ("description: 'The sailors''", "The sailors'"),
    ('description: "Say \\"', 'Say "'),
]
REFUSED = [
    "description: Tides [beta]: of today",
    'description: "Tides": of today',
    "description: Tides.\n: a\n: b",
    "description: Tides.\nkey: [a]:b",
    "description: Tides.\nkey: [a]: b: c",
    "description: Tides.\nkey\n: a",
    "description: Tides.\nkey: {a: b\n  c: d}",
    "description: 'The sailors''\nlicense: MIT",
]


def write(box, header):
    return box.write({SKILL: f"---\nname: tide-table\n{header}\n---\nList the tides.\n"})


@pytest.mark.parametrize(("header", "description"), ACCEPTED)
def test_what_the_parser_accepts_is_no_error(box, header, description):
    (skill,) = write(box, header).listed("pi")
    assert (skill["status"], skill["description"]) == ("active", description)
    spots = box.spots("--target", "pi,openclaw,skills-cli")
    assert "error" not in [severity for _, severity, _ in spots]


@pytest.mark.parametrize("header", REFUSED)
def test_what_only_looks_like_that_is_refused(box, header):
    assert write(box, header).listed("pi")[0]["status"] == "rejected"


def test_the_error_after_an_accepted_form_is_the_one_reported(box):
    findings = write(box, "key: {}:\ndescription: Use when: asked").check()
    assert [(finding["rule"], finding["line"]) for finding in findings] == [("invalid-yaml", 4)]
