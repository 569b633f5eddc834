"""What voids Claude Code's settings was asked of the pinned release."""

import pytest

from skill_lsp.lint.example import sample

SKILL = ".claude/skills/tide-table/SKILL.md"
SETTINGS = ".claude/settings.json"


def settings(more):
    return f'{{\n  "env": {{"KEY": "hunter2 // ,}}"}}, "skillOverrides": {{"tide-table": "off"}}{more}\n}}'


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("more", "marked", "says"),
    [
        (" // was hunter3", "// was hunter3", "does not allow a comment"),
        ("\r\n/* hunter3 */", "/* hunter3 */", "does not allow a comment"),
        (",", ",", "does not allow a trailing comma"),
        (', "other": NaN', "NaN", "does not allow the number `NaN`"),
        (', "skillOverrides": {"hunter3": false}', '"hunter3"', "An entry of `skillOverrides` is not"),
        (', "permissions": {"allow": "hunter3"}', '"allow"', "`permissions.allow` is not a list"),
        (', "other": {"model": 1}, "skillListingMaxDescChars": 0', '"skillListingMaxDescChars"', "above 0"),
        (' "other": "hunter3"', '"other"', "A comma is missing before this"),
        (", 'other': 'hunter3'", "'other'", "does not allow single quotes"),
        (', "other": "C:\\hunter3"', "\\", "does not start an escape"),
    ],
)
def test_what_voids_the_file_is_reported_at_its_place(box, mark, more, marked, says):
    box.write({SKILL: sample(), SETTINGS: mark + settings(more)})
    (finding,) = box.check()
    assert (finding["path"], finding["rule"], finding["marked"]) == (
        SETTINGS,
        "malformed-agent-config",
        marked,
    )
    assert says in finding["message"]
    assert "hunter" not in box.cli("check").out
    listed = box.cli("list", "--format", "json")
    assert listed.json["skills"][0]["status"] == "active"
    assert says in listed.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_settings_that_claude_code_takes_are_applied(box, encoding):
    more = ', "é": 1, "hooks": [], "effortLevel": 3, "skillListingMaxDescChars": 500.0'
    box.write({SKILL: sample()}).path(SETTINGS).write_bytes(settings(more).encode(encoding))
    assert box.check() == []
    assert box.listed("claude-code")[0]["status"] == "disabled"


def test_a_void_file_approves_no_command(box):
    allowing = '{"permissions": {"allow": ["Bash(make *)"]}}'
    box.write({SKILL: sample(body="Built: !`make all`"), SETTINGS: allowing})
    assert box.check() == []
    box.write({SETTINGS: f"// Ours.\n{allowing}"})
    assert [finding["rule"] for finding in box.check()] == ["malformed-agent-config", "unapproved-shell"]


def test_another_agent_may_have_comments(box):
    config = '{ // Off.\n"skills": {"disabled": ["tide-table"]} /* Done. */ }'
    box.write({".gemini/skills/tide-table/SKILL.md": sample(), ".gemini/settings.json": config})
    assert box.check() == []
    assert box.listed("gemini")[0]["status"] == "disabled"


@pytest.mark.parametrize("options", [[], ["--fix"]])
def test_trying_a_fix_does_not_report_the_settings_of_another_agent(box, options):
    box.write({".codex/skills/tide-table/SKILL.md": sample(description="Tides: " + "high and low " * 40)})
    findings = box.write({SETTINGS: "{oops"}).check(*options)
    assert [finding["rule"] for finding in findings] == ([] if options else ["invalid-yaml"])
