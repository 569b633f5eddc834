"""What arrives while the workspace is being indexed. The tests decide when indexing ends."""

import sys

import pytest
from server.editor import skill

SHIP, DOCK = ".claude/skills/ship/SKILL.md", ".claude/skills/dock/SKILL.md"
# The real server, whose indexing thread reads every file and then waits to be released.
_HELD_SERVER = """
import os, time
from skill_lsp.cli.main import run
from skill_lsp.ide.snapshot import Snapshot
fill = Snapshot.fill
def fill_and_wait(snapshot, *arguments):
    fill(snapshot, *arguments)
    if snapshot.is_complete and not os.path.exists("../released"):
        open("../held", "w").close()
        while not os.path.exists("../released"):
            time.sleep(0.005)
    return snapshot
Snapshot.fill = fill_and_wait
run()
"""


@pytest.fixture
def held(connect, box):
    box.write({SHIP: skill("ship"), DOCK: skill("dock", body="Then /ship.")})
    wire = connect([sys.executable, "-c", _HELD_SERVER, "serve"]).initialize(rootUri=box.project.as_uri())
    wire.until(box.path("../held").exists)
    wire.open(box.path(SHIP).as_uri(), skill("ship"))
    return wire


def release(wire, box):
    wire.catch_up()
    box.write({"../released": ""})


def skill_names(wire):
    return sorted(symbol["name"] for symbol in wire.request("workspace/symbol", {"query": ""})["result"])


def ask_for_references(wire, box):
    params = {
        "textDocument": {"uri": box.path(SHIP).as_uri()},
        "position": {"line": 1, "character": 7},
        "context": {"includeDeclaration": False},
    }
    wire.notify("textDocument/references", params, id="waiting")


def test_an_edit_is_answered_at_once_and_is_not_lost(held, box):
    uri = box.path(SHIP).as_uri()
    held.change(uri, skill("sail", "paths: a["), 2)
    assert "invalid-glob" in [found["code"] for found in held.diagnostics(uri)]
    release(held, box)
    assert skill_names(held) == ["dock", "sail"]


@pytest.mark.parametrize(
    ("changed", "names"), [(DOCK, ["quay", "ship"]), (DOCK.replace("dock", "quay"), ["dock", "quay", "ship"])]
)
def test_a_change_on_disk_is_not_lost(held, box, changed, names):
    box.write({changed: skill("quay")})
    held.notify(
        "workspace/didChangeWatchedFiles", {"changes": [{"uri": box.path(changed).as_uri(), "type": 2}]}
    )
    release(held, box)
    assert skill_names(held) == names


def test_a_request_that_needs_every_skill_waits_through_edits_to_other_files(held, box):
    dock = box.path(DOCK).as_uri()
    ask_for_references(held, box)
    held.open(dock, box.read(DOCK))
    held.change(dock, skill("dock", body="Then /ship, and /ship again."), 2)
    release(held, box)
    assert [location["uri"] for location in held.answer()["result"]] == [dock, dock]


@pytest.mark.parametrize(("reason", "code"), [("edit", -32801), ("close", -32801), ("cancel", -32800)])
def test_a_waiting_request_is_dropped_once_it_is_out_of_date(held, box, reason, code):
    uri = box.path(SHIP).as_uri()
    ask_for_references(held, box)
    if reason == "edit":
        held.change(uri, "\n" + skill("ship"), 2)
    elif reason == "close":
        held.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    else:
        held.notify("$/cancelRequest", {"id": "waiting"})
    answer = held.hover(uri)
    assert (answer["id"], answer["error"]["code"]) == ("waiting", code)
