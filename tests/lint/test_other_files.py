"""A finding in one of a skill's other files is fixed, silenced and accepted as one in SKILL.md is."""

import json

import pytest

from skill_lsp.lint.example import sample

SKILL, OTHER = ".codex/skills/tide-table/SKILL.md", ".codex/skills/tide-table/agents/openai.yaml"
FAULTY = "policy:\n  allow_implicit_invokation: false\n"


@pytest.fixture
def package(box):
    box.write({SKILL: sample(), OTHER: FAULTY})
    assert [(f["path"], f["rule"]) for f in box.check()] == [(OTHER, "misspelt-field")]
    return box


@pytest.mark.parametrize(
    "files",
    [
        {OTHER: FAULTY.replace("false", "false  # skill-lsp: ignore[misspelt-field]")},
        {OTHER: "# skill-lsp: ignore\n" + FAULTY},
        {OTHER: FAULTY + "# skill-lsp: ignore-file[misspelt-field]\n"},
        {SKILL: sample("# skill-lsp: ignore-file[misspelt-field]")},
    ],
)
def test_a_comment_silences_it(package, files):
    report = package.write(files).cli("check", "--format", "json").json
    assert (report["findings"], report["silenced"]) == ([], 1)


def test_a_comment_there_does_not_reach_the_skill(package):
    package.write({OTHER: FAULTY + "# skill-lsp: ignore-file\n", SKILL: sample("team: x")})
    assert [(f["path"], f["rule"]) for f in package.check()] == [(SKILL, "unknown-field")]


def test_an_unused_comment_is_reported_where_it_is(package):
    package.write({OTHER: FAULTY + "# skill-lsp: ignore-file[broken-link]\n"})
    assert [(f["path"], f["line"]) for f in package.check() if f["rule"] == "unused-suppression"] == [
        (OTHER, 3)
    ]


@pytest.mark.parametrize(
    "config", ['exclude = ["*.yaml"]', '[[overrides]]\npaths = ["**/agents/*"]\nrules.misspelt-field = "off"']
)
def test_the_config_can_name_the_file(package, config):
    assert package.write({"skill-lsp.toml": config}).check() == []


def test_the_baseline_accepts_it_and_forgets_it_once_it_is_fixed(package):
    package.cli("check", "--write-baseline")
    assert package.check() == []
    package.cli("check", "--fix", "--unsafe-fixes", "--no-baseline")
    assert package.read(OTHER) == FAULTY.replace("invokation", "invocation")
    package.cli("check", "--write-baseline")
    assert json.loads(package.read("skill-lsp-baseline.json"))["findings"] == []
