import pytest
from lsprotocol import types
from server.editor import skill

SHIP = ".github/skills/ship/SKILL.md"
COLON = "Sails. Use when: the user asks."


def offered(editor, text, only=None, path=SHIP):
    where = editor.show(path, text)
    place = types.Range(where["position"], where.pop("position"))
    return editor.ask("codeAction", **where, range=place, context=types.CodeActionContext([], only))


def actions(editor, text, only=None, path=SHIP):
    """Each title, with the text that it leads to."""
    found = offered(editor, text, only, path)
    return {action.title: editor.applied(path, action.edit.changes[editor.uri(path)]) for action in found}


def test_a_quick_fix_clears_its_problem(editor):
    fixed, *_ = actions(editor, skill("ship", description=COLON.replace(":", "‸:")), ["quickfix"]).values()
    assert fixed == skill("ship", description=f'"{COLON}"')
    editor.show(SHIP, fixed)
    assert editor.rules(SHIP) == []


def test_a_finding_can_be_ignored_where_it_is(editor):
    found = actions(editor, skill("ship", "con‸text: fork\nshell: powershell"))
    editor.show(SHIP, found["Ignore ignored-field here"])
    assert editor.spots(SHIP) == [("ignored-field", "warning", "shell")]


def test_nothing_is_offered_away_from_a_finding(editor):
    assert actions(editor, skill("ship", "context: fork", "Sa‸il.")) == {}


def test_fix_all_does_what_check_does(editor):
    text = "\r\n" + skill("ship", description=COLON, body="Sa‸il 🌊.").replace("\n", "\r\n")
    (fixed,) = actions(editor, text, ["source.fixAll"]).values()
    editor.box.write({SHIP: editor.text_of(SHIP)}).cli("check", "--fix")
    assert fixed == editor.box.read(SHIP) != editor.text_of(SHIP)


def test_fix_all_leaves_alone_what_the_baseline_accepts(editor):
    editor.write({SHIP: skill("ship", description=COLON)})
    editor.box.cli("check", "--write-baseline")
    editor.write({"skill-lsp-baseline.json": editor.box.read("skill-lsp-baseline.json")})
    assert actions(editor, skill("ship", description=COLON, body="‸Go."), ["source.fixAll"]) == {}


def test_a_hidden_bom_shifts_no_edit(editor):
    editor.write({SHIP: "\ufeff" + skill("ship", description=COLON)})
    (fixed,) = actions(editor, skill("ship", description=COLON, body="‸Go."), ["source"]).values()
    assert fixed == skill("ship", description=f'"{COLON}"', body="Go.")


@pytest.mark.parametrize(
    ("description", "is_safe"), [("Use when‸: late", True), ("Use when‸: late # note", False)]
)
def test_only_a_fix_that_keeps_the_meaning_is_preferred(editor, description, is_safe):
    found = {a.title: a.is_preferred for a in offered(editor, skill("ship", description=description))}
    assert found["Quote the value"] is is_safe
    assert ("Apply all of skill-lsp's safe fixes" in found) is is_safe


def test_a_fix_that_would_collide_is_not_offered(editor):
    assert "Change to `a-b`" in actions(editor, skill("a+‸b"))
    editor.write({".github/skills/ferry/SKILL.md": skill("a-b")})
    editor.until(lambda: list(actions(editor, skill("a+‸b"))), ["Ignore invalid-name here"])


def test_a_companion_file_is_fixed_from_its_buffer(editor):
    companion = ".codex/skills/ship/agents/openai.yaml"
    editor.write({".codex/skills/ship/SKILL.md": skill("ship"), companion: "policy: {}\n"})
    found = actions(editor, 'policy:\n  allow_implicit_invocation: "fal‸se"\n', path=companion)
    assert found.pop("Ignore wrong-type here").endswith('"false"\n# skill-lsp: ignore-file[wrong-type]\n')
    assert list(found.values()) == ["policy:\n  allow_implicit_invocation: false\n"] * 2
    assert editor.rules(companion) == ["wrong-type"]
