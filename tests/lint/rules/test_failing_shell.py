import pytest

from skill_lsp.lint.example import sample

SKILL = ".claude/skills/tide-table/SKILL.md"


def failures(box, command, path=SKILL, prose=""):
    box.write({path: sample("allowed-tools: Bash", f"Now: !`{command}`\n\n{prose}"), "docs/a.md": "A\n"})
    findings = box.check("--target", "claude-code")
    return [finding["message"] for finding in findings if finding["rule"] == "failing-shell"]


@pytest.mark.parametrize(
    ("command", "culprit"),
    [
        ("which tidegauge", "which tidegauge"),
        ("command -v tidegauge >/dev/null && echo found", "command -v tidegauge >/dev/null"),
        ("test -f tides.csv && cat tides.csv", "test -f tides.csv"),
        ("[[ -f tides.csv ]]", "[[ -f tides.csv ]]"),
        ("git log | grep tide && echo found", "grep tide"),
        ("date; git describe --tags", "git describe --tags"),
        ("git config user.email", "git config user.email"),
        ("git log @{u}..HEAD", "git log @{u}..HEAD"),
        ("ls missing", "ls missing"),
        ("ls docs/*.csv", "ls docs/*.csv"),
        ("grep tide tides.csv", "grep tide tides.csv"),
        ("cat docs/a.md 2>/dev/null", "cat docs/a.md 2>/dev/null"),
        ("cat a 2>/dev/null || cat b 2>/dev/null", "cat b 2>/dev/null"),
        ("tidegauge --version 2>/dev/null", "tidegauge --version 2>/dev/null"),
    ],
)
def test_a_command_that_aborts_the_call_in_an_ordinary_situation(box, command, culprit):
    [message] = failures(box, command)
    assert message.startswith(f"`{culprit}` exits non-zero when")


@pytest.mark.parametrize(
    "command",
    [
        "which tidegauge || echo none",
        "which tidegauge | head -1",
        "which tidegauge; date",
        "echo $(which tidegauge)",
        "which git",
        "test -f tides.csv",
        "test -f tides.csv && cat tides.csv || echo none",
        "[ -f tides.csv ] && grep tide docs/a.md",
        "if [ -f tides.csv ]; then cat tides.csv; fi",
        "grep tide docs/a.md",
        "git log | grep tide",
        "git diff --quiet",
        "git describe --always",
        "find missing 2>/dev/null",
        "ls",
        "ls docs/*.md",
        "head -n 5 docs/a.md",
        "cat $0",
        "cd docs && cat a.md",
        "date > now && cat now",
        "date | head -1 2>/dev/null",
        "python3 -m calendar 2>/dev/null",
        "gh pr diff",
    ],
)
def test_a_command_whose_failure_is_handled_forgiven_or_not_to_be_expected(box, command):
    assert failures(box, command) == []


def test_a_published_skill_may_take_a_file_for_granted(box):
    assert failures(box, "cat package.json", "skills/tide-table/SKILL.md") == []
    assert failures(box, "cat package.json", "skills/tide-table/SKILL.md", "If there is none, ask.") != []


def test_an_agent_that_carries_on(lint):
    assert lint("Now: !`which tidegauge`", target="opencode") == []


def test_the_fix_goes_before_a_comment(box):
    box.write({SKILL: sample("allowed-tools: Bash", "```!\nwhich tidegauge 2>&1 # the reader\n```")})
    box.cli("check", "--fix", "--unsafe-fixes")
    assert "\nwhich tidegauge 2>&1 || true # the reader\n" in box.read(SKILL)
