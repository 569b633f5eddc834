"""The commands, for a target that runs no skills."""

import pytest

from skill_lsp.lint.example import sample

INSTALLERS = ["claude-ai", "skills-cli", "gh-skill"]
PATH = "skills/tide-table/SKILL.md"


@pytest.mark.parametrize("target", INSTALLERS)
def test_run_and_catalog_say_that_there_is_no_prompt(box, target):
    result = box.write({PATH: sample()}).cli("run", "/tide-table", "-t", target)
    assert (result.status, "does not run skills" in result.out) == (1, True)
    result = box.cli("catalog", "-t", target)
    assert (result.status, "has no model to list skills for" in result.out) == (0, True)


@pytest.mark.parametrize("target", INSTALLERS)
def test_a_new_skill_goes_where_it_is_published(box, target):
    result = box.cli("new", "tide-table", "-t", target)
    assert (result.status, result.out, "runs no skills" in result.err) == (0, f"{PATH}\n", True)
    assert box.check("-t", target) == []


def test_an_agent_gets_a_link_or_a_copy_of_a_skill_for_gh(box):
    assert box.cli("new", "tide-table", "-t", "gh-skill,claude-code").out == f"{PATH}\n"
    for target in "gh-skill", "claude-code":
        assert [s["name"] for s in box.listed(target) if s["status"] == "active"] == ["tide-table"]
    assert box.check("-t", "gh-skill,claude-code") == []


def test_show_says_who_accepts_the_skill(box):
    rows = (
        box.write({PATH: sample("version: 1")}).cli("show", "tide-table", "--format", "json").json["targets"]
    )
    outcomes = {row["target"]: row["outcome"] for row in rows if row["target"] in INSTALLERS}
    assert outcomes == {"claude-ai": "refused", "skills-cli": "accepted", "gh-skill": "accepted"}
    lines = [line.split() for line in box.cli("show", "tide-table", "-t", "all").out.splitlines() if line]
    assert [words[1] for words in lines if words[0] in INSTALLERS] == ["rejected", "active", "active"]
