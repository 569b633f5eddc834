"""Inline shell in a turn, against what Claude Code and OpenCode were seen to do."""

import json
import os
from pathlib import Path

import case_files
import pytest
import shell_cases

from skill_lsp.api import Project
from skill_lsp.lint.example import sample

RECORDS = Path(__file__).parents[1] / "cases/shell/permissions.jsonl"
SKILL = ".claude/skills/go/SKILL.md"
needs_sh = pytest.mark.skipif(os.name != "posix", reason="the commands are for bash")


def call(box, body, *options, fields="", arguments=""):
    box.write({SKILL: sample(fields, body, name="go"), "tides.txt": "ebb\n"})
    return box.cli("run", "--target", "claude-code", "--format", "json", *options, f"/go {arguments}")


@needs_sh
def test_the_permission_check_agrees_with_the_record(box):
    results = list(shell_cases.predictions(case_files.load(RECORDS)))
    assert [(case, notes) for case, answer, notes in results if answer is (not case["permitted"])] == []
    assert sum(answer is None for _, answer, _ in results) < len(results) / 25


def test_a_refused_command_aborts_the_call(box):
    result = call(box, "!`date` !`gh pr diff`", fields="disallowed-tools: Write")
    assert (result.status, result.json["skills"], result.json["withheld_tools"]) == (1, [], [])
    assert result.json["notes"] == [
        "No rule allows `gh pr diff`, so Claude Code aborts the call of `go`. "
        "Add `Bash(gh pr diff)` to `allowed-tools`."
    ]
    turn = Project(box.project).catalog("claude-code").run("/go ")
    assert not turn.resolved
    assert turn.as_json() == result.json


def test_the_real_arguments_are_checked(box):
    statuses = [
        call(box, "!`npm run $ARGUMENTS`", fields="allowed-tools: Bash(npm run build)", arguments=text).status
        for text in ("build", "deploy", "build; tide")
    ]
    assert statuses == [0, 1, 1]


def test_an_invalid_guard_hook_costs_the_skill_its_rules(box):
    fields = "allowed-tools: Bash(tide)\nhooks:\n  PreToolUse:\n    - hooks: [{type: comand, command: date}]"
    assert call(box, "!`tide`", fields=fields).status == 1


@pytest.mark.parametrize(
    ("permissions", "status", "note"),
    [
        ({"allow": ["Bash(tide)"]}, 0, "`go` has inline shell"),
        ({"defaultMode": "auto"}, 0, "It is not known whether Claude Code permits `tide`. The mode `auto`"),
        ({"defaultMode": "bypassPermissions", "deny": ["Bash(tide)"]}, 1, "The rule `Bash(tide)`"),
    ],
)
def test_the_users_settings_count(box, permissions, status, note):
    box.write({"~/.claude/settings.json": json.dumps({"permissions": permissions})})
    result = call(box, "!`tide`")
    assert result.status == status
    assert result.json["notes"][0].startswith(note)


def test_a_personal_skills_own_folder_is_outside_the_project(box):
    box.write({f"~/{SKILL}": sample(body="!`cat ${CLAUDE_SKILL_DIR}/SKILL.md`", name="go")})
    [note] = box.run("claude-code", "/go")["notes"]
    assert "`${CLAUDE_SKILL_DIR}/SKILL.md`, which is outside the project" in note


@needs_sh
def test_exec_runs_nothing_if_a_command_is_refused(box):
    result = call(
        box, "!`touch allowed` !`touch refused`", "--exec", fields="allowed-tools: Bash(touch allowed)"
    )
    assert (result.status, result.json["skills"]) == (1, [])
    assert not box.path("allowed").exists()
    assert not box.path("refused").exists()


@needs_sh
@pytest.mark.parametrize(
    "command",
    [
        "false",
        "ls missing 2>/dev/null",
        "grep flood missing",
        "test -f missing && echo found",
        "[[ -f missing ]]",
        "grep flood tides.txt || false",
        "(grep flood tides.txt)",
        "command grep flood tides.txt",
        "cmp tides.txt /dev/null",
    ],
)
def test_a_failure_aborts_the_call(box, command):
    result = call(box, f"!`{command}`", "--exec", fields="allowed-tools: Bash")
    assert (result.status, result.json["skills"]) == (1, [])
    assert result.json["notes"][0].startswith(f"`{command}` exited with status ")


@needs_sh
@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("grep flood tides.txt", "(Bash completed with no output)"),
        ("LANG=C grep -c flood tides.txt 2>/dev/null", "0"),
        ("[ -f missing ]", "(Bash completed with no output)"),
        ("false && grep ebb tides.txt", "(Bash completed with no output)"),
        ("git --no-pager diff --quiet --no-index tides.txt /dev/null", "(Bash completed with no output)"),
        ("false | cat; echo a; echo b >&2", "a\nb"),
        ("printf '\\n  a  \\n\\n'", "  a"),
    ],
)
def test_an_answer_of_no_is_forgiven(box, command, output):
    result = call(box, f"Out: !`{command}`", "--exec", fields="allowed-tools: Bash")
    assert result.json["skills"][0]["prompt"].endswith(f"Out: {output}\n")


@needs_sh
def test_opencode_takes_standard_output_whatever_the_status(box):
    box.write({SKILL: sample(body="[ !`echo out; echo err >&2; exit 3` ]", name="go")})
    assert box.run("opencode", "/go", "--exec")["skills"][0]["prompt"].startswith("[ out\n ]")
