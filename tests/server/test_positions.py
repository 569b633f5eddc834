import pytest
from lsprotocol import types
from server.editor import capable, skill

SHIP = ".claude/skills/ship/SKILL.md"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_are_in_the_clients_units(start, encoding):
    capabilities = capable()
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    editor = start(capabilities)
    assert editor.offered.position_encoding == encoding
    text = skill("ship", 'paths: ["é🌊", "🌊[a"]\narguments: port', "a\u2028b\f🌊é $po‸rt 🌊 $port").replace(
        "\n", "\r\n"
    )
    where = editor.open(SHIP, text)
    assert [marked for rule, _, marked in editor.spots(SHIP) if rule == "invalid-glob"] == ["🌊[a"]
    assert editor.marked(SHIP, editor.ask("hover", **where).range) == "$port"
    edits = editor.ask("rename", **where, new_name="quay").changes[editor.uri(SHIP)]
    assert editor.applied(SHIP, edits) == editor.text_of(SHIP).replace("port", "quay")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_from_the_client_are_read_in_its_units(start, encoding):
    capabilities = capable()
    capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    editor = start(capabilities)
    # In any other unit, the cursor would be many characters away.
    where = editor.open(SHIP, skill("ship", body="🌊" * 20 + " $0 $‸1 $2 " + "🌊" * 20))
    assert editor.marked(SHIP, editor.ask("hover", **where).range) == "$1"


def test_a_position_past_the_end_stands_for_the_end(editor):
    where = editor.open(SHIP, skill("ship", body="$ARGUMENTS‸"))
    where["position"].character += 99
    assert editor.marked(SHIP, editor.ask("hover", **where).range) == "$ARGUMENTS"
    where["position"].line += 99
    assert editor.ask("hover", **where) is None


def test_a_change_with_a_range_lands_on_the_editors_line(editor):
    where = editor.open(SHIP, skill("ship", 'license: "a\u2028🌊"\npaths: 🌊‸a'))
    change = types.TextDocumentContentChangePartial(types.Range(where["position"], where["position"]), "[")
    document = types.VersionedTextDocumentIdentifier(10**6, editor.uri(SHIP))
    editor.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
    editor.texts[SHIP] = editor.texts[SHIP].replace("🌊a", "🌊[a")
    assert ("invalid-glob", "error", "🌊[a") in editor.spots(SHIP)


def test_a_bom_that_the_editor_shows_takes_a_column(editor):
    name = ".codex/skills/ship/SKILL.md"
    editor.choose_targets(["all"])
    where = editor.open(name, "\ufeff‸" + skill("ship"))
    place = types.Range(where["position"], where.pop("position"))
    (action,) = editor.ask(
        "codeAction", **where, range=place, context=types.CodeActionContext([], ["source"])
    )
    assert editor.applied(name, action.edit.changes[editor.uri(name)]) == skill("ship")


@pytest.mark.parametrize("drive", ["c%3A", "C:"])
def test_diagnostics_go_to_the_uri_as_the_editor_spells_it(editor, drive):
    uri = f"file:///{drive}/no%20such%20folder/{SHIP}"
    item = types.TextDocumentItem(uri, "skill", 1, skill("ship", "paths: a["))
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    editor.until(lambda: [found.code for found in editor.client.diagnostics.get(uri, ())], ["invalid-glob"])
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))
