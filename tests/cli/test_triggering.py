"""`show`'s verdict, and what `run` says when the model chooses."""

import json

import pytest

from skill_lsp.api import NoSuchSkill, Project, explain, model_choice
from skill_lsp.lint.example import sample

SETTINGS = "~/.claude/settings.json"
XLSX = "~/.claude/skills/xlsx/SKILL.md"
SHEETS = "Builds a spreadsheet with formulas and charts."


def xlsx(fields=""):
    return sample(fields, name="xlsx", description=SHEETS)


def others(count, root="~/.claude/skills", words=20):
    description = "Predicts tides. " * words
    return {f"{root}/a{n}/SKILL.md": sample(name=f"a{n}", description=description) for n in range(count)}


def crowd(box):
    """The last of many, with a description too long for what room is left."""
    own = {XLSX: sample(name="xlsx", description=SHEETS * 10)}
    return box.write(own | others(30) | {SETTINGS: '{"model": "claude-sonnet-4-5"}'})


def shown(box, *arguments):
    return box.cli("show", *arguments, "--format", "json").json


def obstacles(box, *arguments):
    return {
        one["target"]: [o["kind"] for o in one["obstacles"]] for one in shown(box, *arguments)["verdicts"]
    }


def test_a_skill_with_nothing_in_the_way(box):
    out = box.write({XLSX: xlsx()}).cli("show", "xlsx").out
    assert out.splitlines()[2:7] == [
        "Claude Code: listed, so the model can choose it.",
        "  You can call it with `/xlsx`.",
        "",
        "In Claude Code, the model sees:",
        f"  | - xlsx: {SHEETS}",
    ]
    assert "cursor" not in out
    assert "cursor" in box.cli("show", "xlsx", "--target", "all").out


@pytest.mark.parametrize(
    ("path", "remedy"),
    [
        ("~/.claude/skill/xlsx/SKILL.md", "Move its folder to `~/.claude/skills/xlsx`."),
        ("~/.claude/skill/sheets/SKILL.md", "Move its folder to `~/.claude/skills/sheets`."),
        ("~/.claude/xlsx/SKILL.md", "Move its folder to `~/.claude/skills/xlsx`."),
        ("~/.claude/agents/xlsx/SKILL.md", "Move its folder to `~/.claude/skills/xlsx`."),
        ("~/claude/skills/xlsx/SKILL.md", "Move its folder to `~/.claude/skills/xlsx`."),
        (".claude/skill/xlsx/SKILL.md", "Move its folder to `.claude/skills/xlsx`."),
        ("~/.claude/skills/xlsx/README.md", "Move it to `~/.claude/skills/xlsx/SKILL.md`."),
        ("~/.claude/skills/xlsx/SKILL.txt", "Rename it to `SKILL.md`."),
        ("~/.claude/skill/xlsx.md", "Move it to `~/.claude/skills/xlsx/SKILL.md`."),
        ("~/.claude/skills/xlsx.zip", "Unpack it to `~/.claude/skills/xlsx/SKILL.md`."),
        ("~/.claude/skills/xlsx/skills.md", "`SKILL.md`."),
        ("~/.claude/skills/xlsx.md", "Move it to `xlsx/SKILL.md`."),
        ("~/.claude/skills/office/xlsx/SKILL.md", "Move `xlsx` straight into `skills`."),
    ],
)
def test_a_misplaced_skill_is_found_by_its_name(box, path, remedy):
    box.write({path: xlsx()} | others(1, ".claude/skills"))
    found = shown(box, "xlsx")
    first = found["verdicts"][0]
    assert (found["path"], first["target"]) == (box.path(path).as_posix(), "claude-code")
    assert first["obstacles"][0]["kind"] == "misplaced"
    assert first["obstacles"][0]["remedy"].endswith(remedy)
    assert "Claude Code: misplaced." in box.cli("show", "xlsx").out


def test_a_working_command_file_is_not_misplaced_for_another_agent(box):
    box.write({"~/.claude/commands/deploy.md": "Deploy it.", "~/.codex/config.toml": ""})
    assert obstacles(box, "deploy") == {"claude-code": [], "codex": ["not-installed"]}
    assert obstacles(box, "deploy", "-t", "opencode") == {"opencode": ["not-installed"]}


def test_a_wrongly_named_file_keeps_its_folders_name(box):
    box.write({"~/.claude/skills/xlsx/skills.md": xlsx(), "~/.codex/config.toml": ""})
    assert "`~/.agents/skills/xlsx/SKILL.md`" in box.cli("show", "xlsx").out


def test_a_subagent_is_not_taken_for_a_lost_skill(box):
    assert box.write({"~/.claude/agents/xlsx.md": xlsx()}).cli("show", "xlsx").status == 1


@pytest.mark.parametrize(
    ("files", "kind", "words"),
    [
        ({XLSX: xlsx("a: &a [*a]")}, "refused", "inside its own anchor"),
        ({SETTINGS: '{"skillOverrides": {"xlsx": "off"}}'}, "switched-off", "`skillOverrides`"),
        ({XLSX: xlsx("disable-model-invocation: true")}, "closed", "Remove that field"),
        ({XLSX: xlsx("disable-model-invocation: true\npaths: a.py")}, "closed", "Remove that field"),
        ({SETTINGS: '{"skillOverrides": {"xlsx": "user-invocable-only"}}'}, "closed", "user-invocable-only"),
        ({SETTINGS: '{"permissions": {"deny": ["Skill"]}}'}, "closed", "deny the `Skill` tool"),
        ({XLSX: xlsx("paths: data/*.csv")}, "waiting", "`data/*.csv`"),
        ({SETTINGS: '{"skillOverrides": {"xlsx": "name-only"}}'}, "name-only", "`name-only`"),
        ({XLSX: "\n" + xlsx()}, "undescribed", "no `description` is read"),
        ({XLSX: sample(name="xlsx", description="Sums. " * 300)}, "too-long", "first 1,536 characters"),
    ],
)
def test_the_first_thing_in_the_way(box, files, kind, words):
    box.write({XLSX: xlsx()} | files)
    assert obstacles(box, "xlsx") == {"claude-code": [kind]}
    assert words in box.cli("show", "xlsx").out


def test_both_of_two_namesakes_tell_of_the_clash(box):
    box.write({XLSX: xlsx(), ".claude/skills/xlsx/SKILL.md": xlsx("license: MIT")})
    assert obstacles(box, ".claude/skills/xlsx") == {"claude-code": ["shadowed"]}
    assert "`.claude/skills/xlsx/SKILL.md` is also called `xlsx`" in box.cli("show", "xlsx").out


def test_the_remedy_for_a_dropped_description_works(box):
    (verdict,) = shown(crowd(box), "xlsx")["verdicts"]
    (obstacle,) = verdict["obstacles"]
    assert (obstacle["kind"], verdict["line"]) == ("dropped", "- xlsx")
    assert "set `skillListingBudgetFraction` to 0.03 " in obstacle["remedy"]
    box.write({SETTINGS: json.dumps({"model": "claude-sonnet-4-5", "skillListingBudgetFraction": 0.03})})
    assert obstacles(box, "xlsx") == {"claude-code": []}


def test_a_smaller_model_is_mentioned(box):
    assert "A smaller model" in crowd(box).cli("show", "xlsx", "--model", "opus").out


def test_each_of_the_users_agents_gets_a_verdict(box):
    box.write({XLSX: xlsx(), "~/.codex/config.toml": "", "~/.gemini/settings.json": "{}"})
    assert obstacles(box, "xlsx") == {
        "claude-code": [],
        "codex": ["not-installed", "name-only"],
        "gemini": ["not-installed"],
    }
    assert "its folder to `~/.agents/skills/xlsx`" in box.cli("show", "xlsx").out


def test_codex_cuts_descriptions_and_has_its_own_way_to_close(box):
    config = "[features]\nomit_skill_descriptions = false\n"
    box.write(others(40, ".agents/skills", words=60) | {"~/.codex/config.toml": config})
    box.write({".agents/skills/a1/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"})
    assert (obstacles(box, "a0"), obstacles(box, "a1")) == ({"codex": ["cut"]}, {"codex": ["closed"]})


def test_a_plugin_that_is_not_installed_says_so(box):
    box.write({".claude-plugin/plugin.json": '{"name": "office"}', "skills/xlsx/SKILL.md": xlsx()})
    assert shown(box, "xlsx")["verdicts"][0]["condition"] == "once its plugin is installed"


def test_competitors_share_telling_words_and_can_be_chosen(box):
    def rival(name, fields=""):
        description = "Use when the user asks for spreadsheet formulas."
        return {f"~/.claude/skills/{name}/SKILL.md": sample(fields, name=name, description=description)}

    box.write({XLSX: xlsx()} | others(3) | rival("sums") | rival("manual", "disable-model-invocation: true"))
    assert [(one["name"], one["words"]) for one in shown(box, "xlsx")["competitors"]] == [
        ("sums", ["spreadsheet", "formulas"])
    ]


def test_the_text_fits_the_terminal(box, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = crowd(box).cli("show", "xlsx", "--target", "all").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[2] == "Claude Code: dropped by the budget."


def test_run_says_that_the_model_chooses(box):
    box.write({XLSX: xlsx()} | others(3))
    out = box.cli("run", "make me a spreadsheet").out
    assert ("The model chooses" in out, "estimate" in out, "No skill joins" in out) == (True, True, False)
    turn = box.run("claude-code", "make me a spreadsheet")
    assert (turn["skills"], [one["name"] for one in turn["candidates"]]) == ([], ["xlsx"])
    assert "candidates" not in box.run("claude-code", "/xlsx")
    assert "No skill joins this turn." in box.cli("run", "make me a spreadsheet", "-t", "cmagent").out


def test_a_skill_with_a_dropped_description_has_only_its_name(box):
    turn = crowd(box).run("claude-code", "make me a spreadsheet")
    assert (turn["candidates"], [one["name"] for one in turn["crowded_out"]]) == ([], ["xlsx"])
    assert [one["name"] for one in box.run("claude-code", "open this xlsx")["candidates"]] == ["xlsx"]


def test_a_closed_skill_is_no_candidate(box):
    box.write({XLSX: xlsx("disable-model-invocation: true")} | others(1))
    assert "xlsx" not in box.cli("run", "make me a spreadsheet").out


def test_the_python_api(box):
    project = Project(crowd(box).project)
    (verdict,) = explain("xlsx", project=project).verdicts
    assert (verdict.target, verdict.obstacles[0].kind, verdict.line) == ("claude-code", "dropped", "- xlsx")
    catalog = project.catalog("claude-code")
    assert model_choice(catalog, catalog.run("a spreadsheet")).crowded_out[0].entry.name == "xlsx"
    with pytest.raises(NoSuchSkill):
        explain("docx")
