"""What the records in tests/cases/openclaw.jsonl do not show: findings, commands and the listing."""

import json

import pytest

from skill_lsp.lint.example import sample

ROOT = "~/.openclaw/workspace/skills"
SKILL = f"{ROOT}/tide-table/SKILL.md"
SETTINGS = "~/.openclaw/openclaw.json"


def skills(root, count, description="Prints tides."):
    return {
        f"{root}/z{n:03}/SKILL.md": sample(name=f"z{n:03}", description=description) for n in range(count)
    }


def findings(box):
    return box.cli("check", str(box.path(ROOT)), "--format", "json").json["findings"]


def graded(box):
    return [(finding["rule"], finding["severity"]) for finding in findings(box)]


def catalog(box):
    return box.cli("catalog", "--target", "openclaw", "--listing").out


def test_a_library_is_not_taken_for_a_workspace(box):
    box.write(
        skills("skills", 201) | {"plugins/sea/skills/tide-table/SKILL.md": sample(), ".openclaw/a.md": ""}
    )
    assert [finding for finding in box.check() if "openclaw" in finding["targets"]] == []
    assert len(box.listed("codex")) == 202


def test_the_project_ranks_last_beside_a_real_workspace(box):
    box.write({"skills/tide-table/SKILL.md": sample(), "~/.openclaw/skills/tide-table/SKILL.md": sample()})

    def winner():
        return next(skill["path"] for skill in box.listed("openclaw") if skill["status"] == "active")

    assert ".openclaw" not in winner()
    box.write({"~/.openclaw/workspace/AGENTS.md": ""})
    assert ".openclaw" in winner()


@pytest.mark.parametrize(
    ("needs", "reason"),
    [
        ("requires: {bins: [no-such-program]}", "It requires `no-such-program`, which is not on PATH"),
        ("requires: {env: [TIDES_KEY]}", "It requires the variable `TIDES_KEY`, which is not set"),
        ("os: [aix]", "It is only for `aix`"),
    ],
)
def test_what_the_machine_lacks_is_no_finding(box, needs, reason):
    box.write({SKILL: sample(f"metadata:\n  openclaw:\n    {needs}")})
    assert findings(box) == []
    assert [(one["status"], one["reason"]) for one in box.listed("openclaw")] == [("disabled", reason)]


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ("metadata: {openclaw: {os: [darwin]}}", "unportable-yaml"),
        ("metadata:\n  openclaw:\n    os: [macos]", "invalid-value"),
        ("metadata:\n  openclaw:\n    requires:\n      anybins: [jq]", "misspelt-field"),
        ("metadata:\n  openclaw:\n    requires: [jq]", "wrong-type"),
    ],
)
def test_requirements_that_cannot_work_get_a_warning(box, fields, rule):
    assert graded(box.write({SKILL: sample(fields)})) == [(rule, "warning")]


def test_a_description_that_only_the_line_gives_is_no_error(box):
    (finding,) = findings(box.write({SKILL: sample(description="[TODO: write it]")}))
    assert finding["severity"] == "warning"
    assert "take `[TODO: write it]` for the description" in finding["message"]


def test_a_command_that_is_taken_gets_a_number(box):
    names = {"a": "status", "b": "tide-table", "c": "tide.table", "d": "潮汐"}
    box.write({f"{ROOT}/{key}/SKILL.md": sample(name=name, description=key) for key, name in names.items()})
    assert {skill["name"]: skill["command"] for skill in box.listed("openclaw")} == {
        "status": "/status_2",
        "tide-table": "/tide_table",
        "tide.table": "/tide_table_2",
        "潮汐": "/skill_2",
    }
    assert {"builtin-collision", "name-collision", "invalid-name"} <= {rule for rule, _ in graded(box)}


@pytest.mark.parametrize("mark", "-_")
def test_a_command_can_call_a_tool(box, mark):
    box.write({SKILL: sample(f"command{mark}dispatch: Tool\ncommand{mark}tool: exec")})
    assert findings(box) == []
    given = {"command": "Hull now", "commandName": "tide_table", "skillName": "tide-table"}
    assert box.run("openclaw", "/tide_table Hull now")["dispatch"] == {"tool": "exec", "input": given}
    assert box.run("openclaw", "Use $tide-table")["dispatch"] is None


def test_a_message_names_at_most_eight_skills(box):
    box.write(skills(ROOT, 9))
    mentions = [f"$z{n:03}" for n in range(9)]
    turn = box.run("openclaw", " ".join(mentions[:8]))
    assert "".join(skill["prompt"] for skill in turn["skills"]).split("\n- ")[1:] == [
        m[1:] for m in mentions[:8]
    ]
    assert box.run("openclaw", " ".join(mentions))["skills"] == []


def test_a_root_gives_two_hundred_skills(box):
    (finding,) = (one for one in findings(box.write(skills(ROOT, 203))) if one["rule"] == "too-many-skills")
    assert "z200" in finding["path"] and "skip 3 skills" in finding["message"]
    assert '"rejected"' in box.cli("show", "z201", "--target", "openclaw", "--format", "json").out


def test_the_bundled_skills_take_part_of_the_budget(box):
    box.write(skills(ROOT, 30, "Prints tides. " * 28))
    assert "(descriptions shortened)" in catalog(box)
    box.write({SETTINGS: json.dumps({"skills": {"allowBundled": ["weather"]}})})
    assert "compact format" not in catalog(box)


@pytest.mark.parametrize(
    ("count", "notice"),
    [
        (60, "compact format (descriptions shortened)"),
        (120, "compact format (descriptions omitted)"),
        (190, "truncated"),
    ],
)
def test_the_listing_shrinks_in_steps(box, count, notice):
    box.write(skills(ROOT, count, "Prints tides. " * 20))
    assert notice in catalog(box)
    assert ("catalog-over-budget", "warning") in graded(box)


def test_settings_with_a_number_that_only_json5_has_are_not_called_broken(box):
    assert findings(box.write({SKILL: sample(), SETTINGS: "{gateway: {port: 0x4965}}"})) == []


def test_a_workspace_that_is_a_repository_is_checked_from_inside(box, monkeypatch):
    box.write({SKILL: sample(description="Use when: asked"), "~/.openclaw/workspace/.git/HEAD": ""})
    monkeypatch.chdir(box.path("~/.openclaw/workspace"))
    (finding,) = box.cli("check", "--format", "json").json["findings"]
    assert (finding["severity"], finding["targets"]) == ("info", ["openclaw"])


def test_its_metadata_shows_that_a_published_skill_is_for_it(box):
    fields = "command-dispatch: tool\ncommand-tool: exec\nmetadata:\n  openclaw:\n    os: [macos]"
    box.write({"skills/tide-table/SKILL.md": sample(fields)})
    warnings = [(one["rule"], one["targets"]) for one in box.check() if one["severity"] != "info"]
    assert warnings == [("invalid-value", ["openclaw"])]


def test_its_keys_in_metadata_hide_no_other_agents_error(box):
    fields = "metadata:\n  short-description: [a]\n  homepage: here\n  emoji: x"
    box.write({"skills/tide-table/SKILL.md": sample(fields)})
    assert any("codex" in one["targets"] for one in box.check() if one["severity"] == "error")


def test_a_new_skill_is_not_linked_into_its_root(box):
    box.cli("new", "tide-table", "--target", "claude-code,opencode,openclaw")
    assert [skill["status"] for skill in box.listed("openclaw")] == ["active"]
