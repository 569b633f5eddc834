"""Reads and writes messages, where pygls's own way would lose one, leave it unanswered or leak a secret.

`tests/server/test_stock_pygls.py` shows what pygls does wrong, and fails once it no longer does.
"""

import json
import re
from collections.abc import Iterator
from enum import Enum
from typing import Any, BinaryIO, Literal, NoReturn

from cattrs import Converter
from lsprotocol import types
from pygls import exceptions
from pygls.io_ import StdoutWriter
from pygls.protocol import LanguageServerProtocol, default_converter

from skill_lsp.text.masking import masked_values, needs_masking

# pygls's own handlers for these never free what they allocate for each message.
_SYNC_METHODS = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
# What the editor acts on or gives back, and does not show: edits, addresses, and what the user typed.
_EXACT_KEYS = frozenset(
    ("newText", "uri", "oldUri", "newUri", "baseUri", "globPattern", "target", "id", "arguments")
)


def message_bodies(stream: BinaryIO) -> Iterator[bytes]:
    """After a broken frame, reading goes on from the next header."""
    length = None
    for line in stream:
        if header := re.search(rb"(?i)content-length: *(\d{1,9})\s*\Z", line):
            length = int(header[1])
        elif length is not None and not line.strip():
            yield stream.read(length)
            length = None


class MaskingWriter(StdoutWriter):
    """Frames each message's body. All that the server sends passes here, so no feature can leak a secret."""

    def write(self, data: bytes) -> None:
        if needs_masking(body := data.decode()):
            data = json.dumps(masked_values(json.loads(body), _EXACT_KEYS)).encode()
        super().write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))


def tolerant_converter() -> Converter:
    """LSP's enumerations may grow, so a value that lsprotocol does not know is kept as it came."""
    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for enumeration in types.ALL_TYPES_MAP.values():
        if isinstance(enumeration, type) and issubclass(enumeration, Enum):
            converter.register_structure_hook(enumeration, _member_or_value)
    return converter


def _member_or_value(value: object, enumeration: type[Enum]) -> object:
    try:
        return enumeration(value)
    except ValueError:
        return value


class AnsweringProtocol(LanguageServerProtocol):
    """Answers every request, even one that is malformed or out of order."""

    _stage: Literal["new", "running", "shut down"] = "new"

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        for method in _SYNC_METHODS:
            del self.fm.builtin_features[method]

    def parse(self, body: bytes) -> dict[str, Any] | None:
        """If the body is not a JSON-RPC message, this sends an error and gives None."""
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            self._send_error(None, exceptions.JsonRpcParseError())
            return None
        if not isinstance(data, dict) or not isinstance(data.get("id"), int | str | None):
            self._send_error(None, exceptions.JsonRpcInvalidRequest())
        elif data.get("jsonrpc") != self.VERSION or not isinstance(data.get("method", ""), str):
            self._send_error(data.get("id"), exceptions.JsonRpcInvalidRequest())
        else:
            return data
        return None

    def dispatch(self, data: dict[str, Any]) -> None:
        method = data.get("method")
        if method == types.EXIT:
            self.exit()
        if method is None and "id" not in data:
            return
        # These take no parameters, and editors disagree on how to write that.
        if method == types.INITIALIZED:
            data["params"] = {}
        elif method == types.SHUTDOWN:
            data.pop("params", None)
        try:
            self._require_order(method)
            message = self.structure_message(data)
        except exceptions.JsonRpcException as error:
            self.refuse(data, error)
            return
        self.handle_message(message)
        if method == types.INITIALIZE:
            self._stage = "running"
        elif method == types.SHUTDOWN:
            self._stage = "shut down"

    def exit(self) -> NoReturn:
        raise SystemExit(0 if self._stage == "shut down" else 1)

    def refuse(self, data: dict[str, Any], error: exceptions.JsonRpcException) -> None:
        """Answer with the error, if the message is a request."""
        if "id" in data and "method" in data:
            self._send_error(data["id"], error)

    def _require_order(self, method: str | None) -> None:
        if self._stage == "shut down":
            raise exceptions.JsonRpcInvalidRequest("The server has been shut down.")
        if self._stage == "new" and method != types.INITIALIZE:
            raise exceptions.JsonRpcServerNotInitialized()
        if self._stage == "running" and method == types.INITIALIZE:
            raise exceptions.JsonRpcInvalidRequest("The server is initialized already.")

    def _send_error(self, request: int | str | None, error: exceptions.JsonRpcException) -> None:
        assert self.writer is not None
        details = {"code": error.code, "message": error.message}
        self.writer.write(json.dumps({"jsonrpc": self.VERSION, "id": request, "error": details}).encode())
