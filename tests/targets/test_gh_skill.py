"""What `gh skill publish` is said to do. Which skills it takes is in tests/cases/installers.jsonl."""

import pytest

from skill_lsp.lint.example import sample

TARGET = ("--target", "gh-skill")
PATH = "skills/tide-table/SKILL.md"


@pytest.mark.parametrize(
    ("fields", "spot"),
    [
        ("allowed-tools: [Read]", ("wrong-type", "error", "[Read]")),
        ("metadata:\n  github-repo: harbour/quay", ("refused-field", "error", "github-repo")),
        ("argument-hint: [file?]", ("invalid-yaml", "error", "file?")),
        ("author: {{name}}", ("invalid-yaml", "error", "{name}")),
    ],
)
def test_a_refusal_is_marked_where_it_is_written(box, fields, spot):
    assert box.write({PATH: sample(fields)}).spots(*TARGET) == [spot]


def test_a_skill_at_the_top_is_the_one_error(box):
    box.write({"SKILL.md": sample(name="project"), PATH: sample()})
    assert [(f["path"], f["severity"]) for f in box.check(*TARGET)] == [("SKILL.md", "error")]


def test_a_skill_out_of_place_is_an_error(box):
    box.write({PATH: sample(), "skills/a/b/swell/SKILL.md": sample(name="swell")})
    assert [(f["rule"], f["severity"]) for f in box.check(*TARGET)] == [("never-found", "error")]


def test_an_agents_own_skills_matter_only_if_there_is_nothing_else_to_publish(box):
    box.write({".claude/skills/swell/SKILL.md": sample(name="swell")})
    assert [f["rule"] for f in box.check(*TARGET)] == ["never-found"]
    assert [f for f in box.check("--target", "all") if "gh-skill" in f["targets"]] == []
    assert box.write({PATH: sample()}).check(*TARGET) == []
    assert [s["name"] for s in box.listed("gh-skill") if s["status"] == "active"] == ["tide-table"]


@pytest.mark.parametrize("folder", ["template", "skills/tide-table/examples"])
def test_a_sample_that_it_finds_stops_it_too(box, folder):
    box.write({PATH: sample(), f"{folder}/SKILL.md": sample(name="my-skill")})
    assert box.spots(*TARGET) == [("name-folder-mismatch", "error", "my-skill")]


def test_a_link_elsewhere_does_not_hide_the_published_file(box):
    box.write({PATH: sample(), "tools/own/swell/SKILL.md": sample(name="swell")})
    box.write({"tools/own/tide-table/SKILL.md": {"symlink": f"../../../{PATH}"}})
    assert [s["name"] for s in box.listed("gh-skill") if s["status"] == "active"] == ["tide-table"]
