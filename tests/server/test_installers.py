from skill_lsp.lint.example import sample

PATH = "skills/tide-table/SKILL.md"


def test_the_preview_gives_an_installers_verdict_and_no_prompt(editor):
    editor.open(PATH, sample("version: 1"))
    result = editor.command("resolve", uri=editor.uri(PATH), target="skills-cli")
    rows = {row["target"]: row for row in result["targets"]}
    assert [rows[one]["outcome"] for one in ("claude-ai", "skills-cli", "gh-skill")] == [
        "refused",
        "accepted",
        "accepted",
    ]
    assert "`version`" in rows["claude-ai"]["reason"]
    assert (result["target"], result["segments"]) == ("skills-cli", [])
