"""A client gets only what it has declared, and may send values that are newer than the server."""

import json

import pytest
from server.editor import skill

SHIP, TWIN = ".github/skills/ship/SKILL.md", ".github/skills/twin/SKILL.md"
COLON = skill("ship", description="Use when: late")
WHOLE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}
LITERALS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}


@pytest.fixture
def opened(connect, box):
    """Gives a connection with the skill open, and the skill's URI."""

    def open_one(text, capabilities=None, **params):
        box.write({SHIP: text})
        wire = connect().initialize(rootUri=box.project.as_uri(), capabilities=capabilities or {}, **params)
        wire.open(box.path(SHIP).as_uri(), text)
        return wire, box.path(SHIP).as_uri()

    return open_one


def at(line, character):
    return {"position": {"line": line, "character": character}}


def test_unknown_enum_values_are_accepted_everywhere(opened):
    numbers, words = {"valueSet": [1, 99]}, ["future", "markdown"]
    capabilities = {
        "general": {"positionEncodings": ["utf-7", "utf-8"]},
        "workspace": {
            "symbol": {"symbolKind": numbers, "tagSupport": numbers},
            "workspaceEdit": {"resourceOperations": ["copy"], "failureHandling": "retry"},
        },
        "textDocument": {
            "hover": {"contentFormat": words},
            "completion": {
                "completionItemKind": numbers,
                "insertTextMode": 99,
                "completionItem": {"documentationFormat": words, "tagSupport": numbers},
            },
            "documentSymbol": {"symbolKind": numbers},
            "publishDiagnostics": {"tagSupport": numbers},
            "rename": {"prepareSupportDefaultBehavior": 99},
            "codeAction": LITERALS | {"tagSupport": numbers},
            "foldingRange": {"foldingRangeKind": {"valueSet": words}},
            "semanticTokens": {"requests": {}, "tokenTypes": [], "tokenModifiers": [], "formats": words},
        },
    }
    wire, uri = opened(COLON, capabilities, trace="compact")
    assert wire.offered["positionEncoding"] == "utf-8"
    assert wire.hover(uri)["result"]["contents"]["kind"] == "markdown"
    assert wire.ask("completion", uri, **at(1, 6), context={"triggerKind": 99})["items"]
    known = [{"range": WHOLE, "message": "From another server", "severity": 99, "tags": [99]}]
    assert wire.ask("codeAction", uri, range=WHOLE, context={"diagnostics": known, "triggerKind": 99})


def test_a_file_event_of_an_unknown_kind_counts(opened, box):
    wire, _ = opened(skill("ship"))
    wire.request("workspace/symbol", {"query": ""})
    box.write({TWIN: skill("twin")})
    wire.notify(
        "workspace/didChangeWatchedFiles", {"changes": [{"uri": box.path(TWIN).as_uri(), "type": 99}]}
    )
    assert len(wire.request("workspace/symbol", {"query": ""})["result"]) == 2


@pytest.mark.parametrize(
    ("declared", "extras"),
    [
        ({}, set()),
        ({"tagSupport": {"valueSet": [2]}, "relatedInformation": False}, set()),
        ({"tagSupport": {"valueSet": [1]}}, {"tags"}),
        ({"relatedInformation": True}, {"relatedInformation"}),
    ],
)
def test_diagnostics_have_only_the_declared_parts(opened, box, declared, extras):
    box.write({TWIN: skill("ship", body="Differs.")})
    capabilities = {"textDocument": {"publishDiagnostics": declared, "codeAction": LITERALS}}
    wire, uri = opened(skill("ship", "context: fork"), capabilities)
    actions = wire.ask("codeAction", uri, range=WHOLE, context={"diagnostics": []})
    for diagnostics in (wire.diagnostics(uri), [action["diagnostics"][0] for action in actions]):
        assert {one["code"] for one in diagnostics} == {"ignored-field", "name-collision"}
        keys = {key for one in diagnostics for key in one}
        assert keys == {"range", "message", "severity", "code", "source"} | extras
    assert "isPreferred" not in json.dumps(actions)


def test_a_client_that_can_take_no_fix_is_offered_none(opened):
    wire, _ = opened(COLON)
    assert not wire.offered.get("codeActionProvider")


def test_a_client_without_action_literals_gets_commands(opened):
    wire, uri = opened(COLON, {"workspace": {"applyEdit": True}})
    assert wire.offered["codeActionProvider"] is True
    quote, *_ = wire.ask("codeAction", uri, range=WHOLE, context={"diagnostics": []})
    assert (quote.pop("title"), set(quote)) == ("Quote the value", {"command", "arguments"})
    assert quote["command"] in wire.offered["executeCommandProvider"]["commands"]
    assert wire.request("workspace/executeCommand", quote)["result"] is None
    (applied,) = wire.sent("workspace/applyEdit")
    assert [edit["newText"] for edit in applied["edit"]["changes"][uri]] == ['"Use when: late"']
    wire.change(uri, "\n" + COLON, 2)
    assert "has changed" in wire.request("workspace/executeCommand", quote)["error"]["message"]


@pytest.mark.parametrize(
    ("declared", "name", "form"),
    [
        ({}, "any", "changes"),
        ({"resourceOperations": ["rename"]}, "any", "changes"),
        ({"documentChanges": True, "resourceOperations": ["create"]}, "any", "changes"),
        ({"documentChanges": True, "resourceOperations": ["rename"]}, "any", "documentChanges"),
        ({"resourceOperations": ["rename"]}, "Neovim", "documentChanges"),
    ],
)
def test_a_folder_is_moved_only_by_a_client_that_can(opened, declared, name, form):
    wire, uri = opened(skill("ship"), {"workspace": {"workspaceEdit": declared}}, clientInfo={"name": name})
    assert list(wire.ask("rename", uri, **at(1, 7), newName="sail")) == [form]


@pytest.mark.parametrize("formats", [None, ["plaintext", "markdown"]])
def test_markdown_snippets_and_newer_kinds_are_not_assumed(opened, box, formats):
    box.write({".github/skills/ship/notes/chart.md": ""})
    declared = {
        "hover": {"contentFormat": formats},
        "completion": {"completionItem": {"documentationFormat": formats}},
    }
    wire, uri = opened(skill("ship", "user-invocable: \n", "[a]("), {"textDocument": declared})
    assert wire.hover(uri)["result"]["contents"]["kind"] == "plaintext"
    offers = [wire.ask("completion", uri, **place)["items"] for place in (at(3, 16), at(4, 0), at(6, 4))]
    wire.change(uri, "", 2)
    offers.append(wire.ask("completion", uri, **at(0, 0))["items"])
    assert all(offers)
    assert max(item["kind"] for items in offers for item in items) <= 18
    assert not any(word in json.dumps(offers) for word in ("insertTextFormat", '"markdown"', "**"))


def test_a_bare_client_is_asked_nothing_and_told_only_diagnostics(opened, box):
    wire, uri = opened(skill("ship"))
    box.write({TWIN: skill("ship", body="Differs.")})
    wire.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": box.path(TWIN).as_uri(), "type": 1}]})
    wire.until(lambda: wire.diagnostics(uri))
    assert {message["method"] for message in wire.notifications} == {"textDocument/publishDiagnostics"}


def test_headings_and_link_targets_can_be_left_to_the_editor(opened, box):
    box.write({".github/skills/ship/notes.md": ""})
    options = {"headingSymbols": False, "linkCompletions": False}
    wire, uri = opened(skill("ship", body="[a](no\n# Steps"), initializationOptions=options)

    def offered():
        symbols, links = wire.ask("documentSymbol", uri), wire.ask("completion", uri, **at(4, 6))["items"]
        return [symbol["name"] for symbol in symbols], [link["label"] for link in links]

    assert offered() == (["name", "description"], [])
    wire.notify("workspace/didChangeConfiguration", {"settings": {"skill-lsp": {"linkCompletions": True}}})
    assert offered() == (["name", "description"], ["notes.md"])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({TWIN: skill("twin", body="Changed.")}, "Changed."),
        ({TWIN: skill("twin", body="Changed."), ".github/skills/new/SKILL.md": skill("new")}, "Changed."),
        ({"~/.copilot/settings.json": '{"disabledSkills": ["twin"]}'}, "disabledSkills"),
    ],
    ids=["a closed skill", "a new skill", "the user's settings"],
)
def test_a_client_that_asks_is_told_when_the_model_changes(opened, box, files, expected):
    box.write({TWIN: skill("twin")})
    wire, _ = opened(skill("ship"), initializationOptions={"changeNotifications": True})
    resolve = {"command": "skill-lsp.resolve", "arguments": [{"uri": box.path(TWIN).as_uri()}]}
    wire.request("workspace/symbol", {"query": ""})
    wire.until(lambda: wire.sent("skill-lsp/modelChanged"))
    box.write(files)

    def preview_if_told():
        if not wire.sent("skill-lsp/modelChanged"):
            return ""
        wire.notifications.clear()
        return json.dumps(wire.request("workspace/executeCommand", resolve))

    wire.notifications.clear()
    wire.until(lambda: expected in preview_if_told())
