import pytest


@pytest.mark.parametrize(
    ("body", "target", "marked"),
    [
        ("```markdown\nStatus: !`date`\n```", "claude-code", "!`date`"),
        ("For example:\n\n```\n!`date`\n```", "claude-code", "!`date`"),
        ("~~~text\nStatus: !`date`\n~~~", "claude-code", "!`date`"),
        ("Like so:\n\n    Status: !`date`", "claude-code", "!`date`"),
        ("````markdown\n```!\ndate\n```\n````", "claude-code", "```!\ndate\n```"),
        ("Write `` !`date` `` to add the date.", "claude-code", "!`date`"),
        ("End with `ebb !` and then `flow`.", "claude-code", "!`"),
        ("Prefer `assert!` to `panic`.", "opencode", "!` to `"),
    ],
)
def test_accidental_shell(lint, body, target, marked):
    assert lint(body, target=target) == [("accidental-shell", marked)]


@pytest.mark.parametrize(
    ("body", "target", "marked"),
    [
        ("Branch:!`git branch`", "claude-code", "!`git branch`"),
        ("```bash\nDAY=!`date`\n```", "claude-code", "!`date`"),
        ("- Status: `!git status`", "claude-code", "`!git status`"),
        ("- Status: ! `git status`", "claude-code", "! `git status`"),
        ("Today is !`date`, at !`pwd`.", "codex", "!`date`"),
        ("```!\ndate\n```", "gemini", "```!"),
    ],
)
def test_inert_shell(lint, body, target, marked):
    assert lint(body, target=target) == [("inert-shell", marked)]


@pytest.mark.parametrize(
    ("body", "target"),
    [
        ("- Status: !`git status`", "claude-code"),
        ("```!\ndate\npwd\n```", "claude-code"),
        ("The changes:\n\n```diff\n!`git diff`\n```", "claude-code"),
        ("Prefer `assert!` to `panic!`, and avoid `!` and `a != b`.", "claude-code"),
        ("Mind the tide! `date` gives the time.", "claude-code"),
        ("Ask the user to type: `!gh auth login`", "claude-code"),
        ("```js\nsay(`Ebb, ${name}!`, `now`)\n```", "claude-code"),
        ("Prefer `assert!` to `(a)!`, and `panic`.", "codex"),
    ],
)
def test_valid_shell(lint, body, target):
    assert lint(body, target=target) == []


def test_a_command_may_be_the_first_text_of_a_file_that_ends_in_a_letter(box):
    assert box.write({".claude/commands/changes.md": "!`git status`\n\nSum that up"}).spots() == []
