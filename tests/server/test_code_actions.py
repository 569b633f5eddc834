from lsprotocol import types
from server.editor import skill

SHIP = ".github/skills/ship/SKILL.md"
COLON = "Sails. Use when: the user asks."


def actions(editor, text, only=None):
    """Each title, with the text that it leads to."""
    where = editor.show(SHIP, text)
    place = types.Range(where["position"], where.pop("position"))
    found = editor.ask("codeAction", **where, range=place, context=types.CodeActionContext([], only))
    return {action.title: editor.applied(SHIP, action.edit.changes[editor.uri(SHIP)]) for action in found}


def test_a_quick_fix_clears_its_problem(editor):
    fixed, *_ = actions(editor, skill("ship", description=COLON.replace(":", "‸:")), ["quickfix"]).values()
    assert fixed == skill("ship", description=f'"{COLON}"')
    editor.show(SHIP, fixed)
    assert editor.rules(SHIP) == []


def test_a_finding_can_be_ignored_where_it_is(editor):
    offered = actions(editor, skill("ship", "con‸text: fork\nshell: bash"))
    editor.show(SHIP, offered["Ignore ignored-field here"])
    assert editor.spots(SHIP) == [("ignored-field", "warning", "shell")]


def test_nothing_is_offered_away_from_a_finding(editor):
    assert actions(editor, skill("ship", "context: fork", "Sa‸il.")) == {}


def test_fix_all_does_what_check_does(editor):
    text = "\r\n" + skill("ship", description=COLON, body="Sa‸il 🌊.").replace("\n", "\r\n")
    (fixed,) = actions(editor, text, ["source.fixAll"]).values()
    editor.box.write({SHIP: editor.text_of(SHIP)}).cli("check", "--fix")
    assert fixed == editor.box.read(SHIP) != editor.text_of(SHIP)


def test_a_hidden_bom_shifts_no_edit(editor):
    editor.write({SHIP: "\ufeff" + skill("ship", description=COLON)})
    (fixed,) = actions(editor, skill("ship", description=COLON, body="‸Go."), ["source"]).values()
    assert fixed == skill("ship", description=f'"{COLON}"', body="Go.")
