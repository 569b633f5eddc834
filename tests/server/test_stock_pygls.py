"""Why the server has its own reader, loop and sync handlers.

Each test shows what plain pygls does wrong, and `test_resilience.py` shows that skill-lsp does it right.
When one fails after an upgrade of pygls, the matching code in `server/transport.py` can go.
"""

import json
import sys

import pytest

_STOCK_SERVER = """
import gc
from concurrent.futures import Future
from pygls.lsp.server import LanguageServer
server = LanguageServer("stock", "1")
server.feature("textDocument/hover")(lambda params: None)
@server.feature("futures")
def count_futures(params):
    gc.collect()
    return sum(type(one) is Future for one in gc.get_objects())
server.start_io()
"""
URI = "file:///SKILL.md"


@pytest.fixture
def stock(connect):
    return connect([sys.executable, "-c", _STOCK_SERVER])


def _is_answered(wire):
    """Whether anything is answered before a request that is sent now."""
    wire.notify("futures", id="next")
    return wire.answer()["id"] != "next"


def test_it_leaves_a_malformed_request_unanswered(stock):
    stock.initialize().notify("textDocument/hover", {"position": 3}, id=1)
    assert not _is_answered(stock)


def test_it_leaves_an_initialize_with_an_unknown_enum_value_unanswered(stock):
    stock.notify(
        "initialize", {"capabilities": {"workspace": {"symbol": {"symbolKind": {"valueSet": [27]}}}}}, id=1
    )
    assert not _is_answered(stock)


def test_it_loses_the_message_after_stray_text(stock):
    stock.initialize().process.stdin.write(b"stray text")
    stock.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "futures"}).encode() + b"\r\n")
    assert not _is_answered(stock)


def test_its_loop_reports_success_on_exit_without_shutdown(stock):
    stock.initialize().notify("exit")
    stock.process.stdin.close()
    assert stock.process.wait(20) == 0
    stock.process.stdin = None


def test_its_sync_handlers_keep_an_object_for_every_edit(stock):
    stock.initialize().open(URI, "")
    for version in range(2, 102):
        stock.change(URI, "text", version)
    assert stock.request("futures")["result"] >= 100
