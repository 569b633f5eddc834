"""The observers read the installers' answers, and refuse an answer that they cannot read in full."""

from pathlib import Path

import pytest
from answers import UnreadableAnswer
from installers import read_gh_skill, read_skills_cli

LISTED = "◇  Found 1 skill\n\n│\n◇  Available Skills\n│\n│    tides\n│\n│      Prints tides.\n\n│\n"
PADDED = {500: Path("skills/tides/SKILL.md"), 510: Path("skills/swell/SKILL.md")}
ROWS = (
    "error\tswell\tmissing required field: name\n"
    "warning\tswell\tskill body is 513 lines (recommended max: 500)\n"
    "warning\ttides\tskill body is 503 lines (recommended max: 500)\n"
)


def test_the_answer_of_skills_cli_is_read():
    assert read_skills_cli(LISTED, "")["skills"] == [
        {"name": "tides", "description": "Prints tides.", "path": None}
    ]
    assert read_skills_cli("◇  No skills found\n", "")["skills"] == []


@pytest.mark.parametrize("out", ["", LISTED.replace("1 skill", "2 skills"), LISTED.replace("│", "|")])
def test_another_answer_of_skills_cli_is_refused(out):
    with pytest.raises(UnreadableAnswer):
        read_skills_cli(out, "")


def test_the_answer_of_gh_is_read():
    report = read_gh_skill(ROWS, "validation failed with 1 error(s)\n", PADDED)
    assert [skill["name"] for skill in report["skills"]] == ["tides"]
    assert report["errors"] == ["swell: missing required field: name"]


@pytest.mark.parametrize(
    ("out", "err"),
    [
        ("", 'unknown command "skill" for "gh"'),
        ("", "Dry run complete."),
        (ROWS, "validation failed with 2 error(s)"),
        (ROWS.replace("skill body is", "the body has"), "validation failed with 1 error(s)"),
    ],
)
def test_another_answer_of_gh_is_refused(out, err):
    with pytest.raises(UnreadableAnswer):
        read_gh_skill(out, err, PADDED)
