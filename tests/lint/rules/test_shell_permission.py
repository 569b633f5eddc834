import pytest


@pytest.mark.parametrize(
    ("allowed", "command"),
    [
        ("Read", "npm test"),
        ("Bash(python *)", "python3 -c 1"),
        ("Bash(ls *)", "ls | python3 -c 1"),
        ("Read", "./tides.sh || true"),
        ("Bash(echo *) Bash(date *)", 'echo "$(date)"'),
    ],
)
def test_a_command_that_no_rule_allows(lint, allowed, command):
    assert lint(f"Now: !`{command}`", f"allowed-tools: {allowed}") == [("unapproved-shell", f"!`{command}`")]


@pytest.mark.parametrize(
    ("allowed", "command"),
    [
        ("Read", "git status"),
        ("Read", "node --version"),
        ("Read", "echo 'a; make $(b)'"),
        ("Bash", "echo $(date)"),
        ("Bash(*)", "echo $(date)"),
        ("Bash(python3:*)", "python3 -c 1 2>/dev/null || echo no"),
        ("Bash(${CLAUDE_SKILL_DIR}/tides.sh *)", '"${CLAUDE_SKILL_DIR}/tides.sh"'),
    ],
)
def test_a_command_that_runs(lint, allowed, command):
    assert lint(f"Now: !`{command}`", f"allowed-tools: {allowed}", beside={"tides.sh": "date\n"}) == []


def test_the_projects_settings_allow_commands_too(box, lint):
    box.write({".claude/settings.json": '{"permissions": {"allow": ["Bash(npm test)"]}}'})
    assert lint("Now: !`npm test`") == []


def test_an_agent_that_never_asks(lint):
    assert lint("Now: !`npm test`", target="opencode") == []
