"""Editors spell one file's URI in several ways."""

import pytest
from lsprotocol import types
from server.editor import skill
from systems import needs_any_case, windows_only

SHIP = ".claude/skills/ship/SKILL.md"


def as_vs_code_writes(uri):
    """`file:///c%3A/work`."""
    return f"file:///{uri[8].lower()}%3A{uri[10:]}"


def in_another_case(uri):
    return uri.replace(f"project/{SHIP}", f"project/{SHIP}".swapcase())


@pytest.mark.parametrize(
    "spell",
    [
        pytest.param(lambda uri: uri.replace("ship", "%73hip"), id="escaped"),
        pytest.param(as_vs_code_writes, marks=windows_only),
        pytest.param(in_another_case, marks=needs_any_case),
    ],
)
def test_a_file_is_one_skill_however_its_uri_is_spelt(start, box, spell):
    box.write({SHIP: skill("ship")})
    editor = start().indexed()
    uri = spell(editor.uri(SHIP))
    item = types.TextDocumentItem(uri, "markdown", 1, skill("ship", body="See [the chart](chart.md)."))
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    chosen = editor.command("targets", uri=uri)["chosen"]
    assert [row["target"] for row in chosen] == ["claude-code"]
    shown = {key: [one.code for one in found] for key, found in editor.client.diagnostics.items() if found}
    assert shown == {uri: ["broken-link"]}
    assert len(editor.ask("workspace/symbol", query="ship")) == 1
