import pytest

from skill_lsp.lint.example import sample


def test_identity_is_the_folder_at_any_depth(box):
    box.write({".cursor/skills/marine/tides/SKILL.md": sample("globs: src/*.ts\ncolor: cyan")})
    assert [(skill["name"], skill["command"]) for skill in box.listed("cursor")] == [("tides", "/tides")]
    assert box.spots() == [("name-folder-mismatch", "warning", "tide-table")]


@pytest.mark.parametrize(
    "text", ["No frontmatter.", sample(description="a: b"), sample("paths: a["), sample(name="A B")]
)
def test_what_is_not_known_is_never_an_error(box, text):
    box.write({".cursor/skills/tide-table/SKILL.md": text})
    assert {severity for _, severity, _ in box.spots()} == {"warning"}
