"""What the records in tests/cases/pi.jsonl do not show: findings, the listing, and when Pi is a target."""

import json

import pytest

from skill_lsp.lint.example import sample

SKILL = ".pi/skills/tide-table/SKILL.md"
NO_NAME = "---\ndescription: Prints tides.\n---\nGo.\n"


def test_a_shared_skill_is_judged_only_where_pi_is_used(box):
    box.write({".agents/skills/tide-table/SKILL.md": sample("argument-hint: [from] [to]")})
    assert [finding["targets"] for finding in box.check()] == [["standard"]]
    box.write({".pi/settings.json": "{}"})
    assert [finding["targets"] for finding in box.check()] == [["standard", "pi"]]


def test_notes_beside_skills_are_left_alone(box):
    notes = {".pi/skills/README.md": "# Skills\n", ".agents/skills/notes/a.md": "---\ntitle: A: B\n---\n"}
    box.write({SKILL: sample(), ".agents/skills/b/SKILL.md": sample(name="b", description="Winds."), **notes})
    box.write({".agents/skills/b/references/c.md": "---\ndescription: C: D\n---\n"})
    assert box.spots("--target", "pi") == []
    assert [skill["name"] for skill in box.listed("pi")] == ["tide-table", "b"]


def test_a_plain_file_needs_a_name(box):
    (finding,) = box.write({".pi/skills/tides.md": NO_NAME}).check()
    assert (finding["rule"], finding["severity"]) == ("missing-field", "warning")
    assert "call the skill `skills`, after its folder" in finding["message"]


def test_show_finds_the_clash_of_two_nameless_files(box):
    box.write({".pi/skills/a.md": NO_NAME, ".pi/skills/b.md": NO_NAME})
    shown = box.cli("show", ".pi/skills/b.md", "--target", "pi", "--format", "json").out
    assert '"shadowed"' in shown


@pytest.mark.parametrize(
    ("text", "rule", "severity"),
    [
        (sample(name="Tide Table"), "invalid-name", "warning"),
        (sample(description="x" * 1025), "field-too-long", "warning"),
        (sample("disable-model-invocation: yes"), "wrong-type", "warning"),
        (sample(description="Use when: asked"), "invalid-yaml", "error"),
    ],
)
def test_only_what_drops_the_skill_is_an_error(box, text, rule, severity):
    assert (rule, severity) in [spot[:2] for spot in box.write({SKILL: text}).spots()]
    assert box.listed("pi")[0]["status"] == ("rejected" if severity == "error" else "active")


def test_an_ignore_file_in_the_root_is_named(box):
    (finding,) = box.write({SKILL: sample(), ".pi/skills/.gitignore": "*\n"}).check()
    assert finding["rule"] == "never-found"
    assert "`.pi/skills/.gitignore`" in finding["message"]


def test_a_skill_that_is_switched_off_is_no_finding(box):
    box.write({SKILL: sample(), ".pi/settings.json": json.dumps({"skills": ["!tide-*"]})})
    assert box.spots() == []
    assert box.listed("pi")[0]["reason"] == "Switched off by `skills` in `.pi/settings.json`"


def test_only_the_shared_root_counts_in_parent_folders(box):
    box.write(
        {SKILL: sample(), ".agents/skills/above/SKILL.md": NO_NAME, "web/.pi/skills/own/SKILL.md": NO_NAME}
    )
    assert [skill["name"] for skill in box.listed("pi", "--project", "web")] == ["own", "above"]


def test_a_variable_moves_the_users_folder(box, monkeypatch):
    box.write({"~/.pi/agent/skills/usual/SKILL.md": NO_NAME, "~/moved/skills/moved/SKILL.md": NO_NAME})
    monkeypatch.setenv("PI_CODING_AGENT_DIR", str(box.path("~/moved")))
    assert [skill["name"] for skill in box.listed("pi")] == ["moved"]


def test_the_listing_is_escaped_and_leaves_out_hidden_skills(box):
    box.write({SKILL: sample(description="|\n  Tides & <ebbs>, it's all.")})
    box.write({".pi/skills/quiet/SKILL.md": sample("disable-model-invocation: true", name="quiet")})
    text = box.cli("catalog", "--format", "json").json["text"]
    assert "<description>Tides &amp; &lt;ebbs&gt;, it&apos;s all.\n</description>" in text
    assert "<name>quiet</name>" not in text


def test_the_bare_name_points_to_the_command(box):
    (note,) = box.write({SKILL: sample()}).run("pi", "/tide-table")["notes"]
    assert "Its command is `/skill:tide-table`" in note
