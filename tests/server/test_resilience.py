"""Messages that no working client would send, so these tests write the bytes themselves."""

import subprocess
import sys
import time
from pathlib import Path

import pytest
from server.editor import skill

SHIP = ".claude/skills/ship/SKILL.md"


def test_the_disk_is_followed_without_initialized(connect, box):
    wire = connect()
    wire.request("initialize", {"capabilities": {}, "rootUri": box.project.as_uri()})
    wire.request("workspace/symbol", {"query": ""})
    box.write({SHIP: skill("ship")})
    deadline = time.monotonic() + 20
    while not wire.request("workspace/symbol", {"query": "ship"})["result"]:
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_every_bad_message_is_answered_or_ignored(connect, box):
    wire, uri = connect(), box.path(SHIP).as_uri()
    wire.open(uri, "")
    assert wire.hover(uri)["error"]["code"] == -32002
    wire.initialize()
    for body, code in [
        (b"{", -32700),
        (b"\xff", -32700),
        (b"[" * 100_000, -32700),
        (b"[]", -32600),
        (b'{"id": 1}', -32600),
    ]:
        wire.write(body)
        assert wire.answer()["error"]["code"] == code
    assert wire.request("initialize", {"capabilities": {}})["error"]["code"] == -32600
    assert wire.request("no/such")["error"]["code"] == -32601
    assert wire.request("textDocument/hover", {"position": 3})["error"]["code"] == -32602
    assert (
        wire.request("workspace/executeCommand", {"command": "skill-lsp.resolve"})["error"]["code"] == -32602
    )
    wire.process.stdin.write(b"stray text")
    assert wire.request("no/such")["error"]["code"] == -32601
    wire.write(b'{"jsonrpc": "2.0", "id": 99, "result": null}')
    wire.notify("$/cancelRequest", {"id": 98})
    wire.notify("textDocument/didOpen", {"textDocument": None})
    wire.change(uri, "before it was opened", 2)
    wire.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    for odd in (
        "untitled:1",
        "file:///a%00b/SKILL.md",
        "file://[/SKILL.md",
        box.project.as_uri(),
    ):
        wire.open(odd, skill("ship"))
        assert wire.hover(odd)["result"] is None
    wire.open(uri, skill("ship", body="A lone \ud83c and a \0."))
    wire.change(uri, skill("newer"), 5)
    wire.change(uri, skill("older"), 4)
    assert "newer" in wire.hover(uri)["result"]["contents"]["value"]
    assert wire.sent("window/logMessage") == wire.sent("window/showMessage") == []
    assert wire.request("shutdown")["result"] is None
    assert wire.hover(uri)["error"]["code"] == -32600
    wire.notify("exit")
    assert wire.process.wait(20) == 0


_WITH_BUGS = """
from skill_lsp.cli.main import run
from skill_lsp.files import globs
from skill_lsp.server.features import hover
hover.hover = globs.glob_flaw = lambda *arguments: 1 / 0
run()
"""


def test_a_bug_in_one_feature_or_rule_is_logged_and_costs_nothing_else(connect, box):
    box.write({SHIP: skill("ship", "shell: fish"), ".claude/skills/bug/SKILL.md": skill("bug", "paths: a")})
    wire = connect([sys.executable, "-c", _WITH_BUGS, "serve"]).initialize(rootUri=box.project.as_uri())
    uri = box.path(SHIP).as_uri()
    wire.open(uri, box.read(SHIP))
    assert wire.hover(uri)["result"] is None
    assert [found["name"] for found in wire.request("workspace/symbol", {"query": ""})["result"]] == ["ship"]
    assert wire.sent("textDocument/publishDiagnostics")[0]["diagnostics"]
    assert ["ZeroDivisionError" in log["message"] for log in wire.sent("window/logMessage")][:2] == [
        True,
        True,
    ]


def test_exit_without_shutdown_is_a_failure(connect):
    wire = connect().initialize()
    wire.notify("exit")
    assert wire.process.wait(20) == 1


def test_it_exits_when_its_input_ends(connect):
    wire = connect().initialize()
    wire.process.stdin.close()
    assert wire.process.wait(20) == 1
    wire.process.stdin = None


@pytest.mark.skipif(sys.platform == "win32", reason="Only the end of its input tells the server there.")
def test_it_exits_when_the_editor_dies_though_its_input_stays_open(connect):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        wire = connect().initialize(processId=editor.pid)
        editor.communicate(b"\n")
    assert wire.process.wait(20) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the server's size from /proc.")
def test_memory_stays_flat_over_ten_thousand_edits(connect, box):
    wire, uri = connect().initialize(rootUri=box.project.as_uri()), box.path(SHIP).as_uri()
    wire.open(uri, "")
    pages = []
    for version in range(2, 10_002):
        wire.change(uri, skill(f"ship-{version}", f"key{version}: 1", "Sail on. " * 300), version)
        if version % 2:
            wire.request("textDocument/foldingRange", {"textDocument": {"uri": uri}})
        if version in (3_000, 10_000):
            pages.append(int(Path(f"/proc/{wire.process.pid}/statm").read_text().split()[1]))
    assert pages[1] < pages[0] * 1.03
