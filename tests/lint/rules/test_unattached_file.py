import pytest

from skill_lsp.lint.example import sample

BESIDE = {"harbours.md": "Leith.\n", "README.md": "About.\n"}


@pytest.mark.parametrize("target", ["claude-code", "opencode"])
@pytest.mark.parametrize("path", ["harbours.md", "./harbours.md"])
def test_a_file_beside_the_skill(lint, target, path):
    assert lint(f"Choose from @{path}.", target=target, beside=BESIDE) == [("unattached-file", path)]


@pytest.mark.parametrize(
    "body",
    [
        "Choose from @${CLAUDE_SKILL_DIR}/harbours.md.",
        "Read @README.md and @notes.txt.",
        "Write to office@harbours.md.",
        "```\n/tide-table @harbours.md\n```",
        "Never write @harbours.md in a skill.",
    ],
)
def test_other_mentions(lint, body):
    assert lint(body, beside=BESIDE) == []


def test_a_file_that_the_project_has_too(box, lint):
    box.write({"harbours.md": "Oban.\n"})
    assert lint("Choose from @harbours.md.", beside=BESIDE) == []


def test_an_agent_that_attaches_nothing(lint):
    assert lint("Choose from @harbours.md.", target="codex", beside=BESIDE) == []


def test_a_file_at_the_top_of_the_plugin(box):
    path = "skills/tide-table/SKILL.md"
    box.write({".claude-plugin/plugin.json": '{"name": "harbour"}', "templates/table.md": "| Tide |\n"})
    box.write({path: sample(body="Fill in @templates/table.md.")}).cli("check", "--fix", "--unsafe-fixes")
    assert "Fill in @${CLAUDE_PLUGIN_ROOT}/templates/table.md." in box.read(path)
