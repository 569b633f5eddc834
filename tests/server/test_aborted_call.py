import pytest
from server.editor import skill

SHIP = ".claude/skills/ship/SKILL.md"


@pytest.mark.parametrize("fields", ["", "user-invocable: false"])
def test_the_preview_shows_that_the_call_is_aborted(editor, fields):
    editor.open(SHIP, skill("ship", fields, "The change: !`gh pr diff`"))
    result = editor.command("resolve", uri=editor.uri(SHIP))
    assert (result["turn"]["skills"], result["segments"]) == ([], [])
    assert "Claude Code aborts the call of `ship`" in result["turn"]["notes"][0]
