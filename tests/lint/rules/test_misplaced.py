import pytest

from skill_lsp.lint.example import sample

MANIFEST = {".claude-plugin/plugin.json": '{"name": "sea"}'}


@pytest.mark.parametrize("folder", [".claude/skill", ".claude", ".github/Skills", ".claude-plugin/skills"])
def test_a_skill_beside_the_folder_that_is_read(box, folder):
    box.write(MANIFEST | {f"{folder}/tide-table/SKILL.md": sample()})
    severity = "error" if folder.startswith(".claude-plugin") else "warning"
    assert [spot[:2] for spot in box.spots()] == [("misplaced-skill", severity)]


@pytest.mark.parametrize("folder", [".opencode/skill", ".claude/skills-archive", "skill", "skills"])
def test_folders_that_are_no_typo(box, folder):
    box.write({f"{folder}/tide-table/SKILL.md": sample()})
    assert box.spots() == []


def test_a_marketplace_may_name_its_own_folder(box):
    entry = '{"name": "sea", "source": "./.claude-plugin"}'
    listed = '{"name": "quay", "owner": {"name": "Pilots"}, "plugins": [' + entry + "]}"
    box.write(
        {".claude-plugin/marketplace.json": listed, ".claude-plugin/skills/tide-table/SKILL.md": sample()}
    )
    assert box.spots() == []


@pytest.mark.parametrize(
    ("fields", "marked"),
    [
        ("metadata:\n  disable-model-invocation: true", ["disable-model-invocation"]),
        ("metadata:\n  allowed-tools: [Read]", ["allowed-tools"]),
        ("metadata:\n  user-invocable: true", []),
        ("user-invocable: false\nmetadata:\n  user-invocable: false", []),
    ],
)
def test_a_working_field_under_metadata(lint, fields, marked):
    assert lint(fields=fields) == [("misplaced-field", name) for name in marked]


def test_metadata_is_the_place_for_a_field_that_the_agent_lacks(lint):
    assert lint(fields="metadata:\n  disable-model-invocation: true", target="gemini") == []


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_second_block_of_frontmatter(lint, line_end):
    assert lint(("\n" + sample()).replace("\n", line_end)) == [("second-frontmatter", "---")]
    assert lint("---\nNote: tides turn.\n---\nList them.".replace("\n", line_end)) == []


def test_a_sub_agents_tools_field(lint):
    assert lint(fields="tools: Read, Bash(git *)") == [("misspelt-field", "tools")]
    assert lint(fields="tools: [docker, jq]") == [("unknown-field", "tools")]
