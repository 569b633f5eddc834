"""JSON-RPC as pygls has it, and an answer for every request that pygls would leave without one."""

import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types
from pygls import exceptions
from pygls.io_ import StdoutWriter
from pygls.protocol import LanguageServerProtocol

from skill_lsp.text.masking import masked_values, needs_masking

# pygls would keep a copy of each buffer, with lines that are not the editor's.
_OWN_METHODS = (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE)
# What the editor acts on or gives back, and does not show: edits, addresses, and what the user typed.
_EXACT_KEYS = frozenset(
    ("newText", "uri", "oldUri", "newUri", "baseUri", "globPattern", "target", "id", "arguments")
)


def bodies(stream: BinaryIO) -> Iterator[bytes]:
    """Each message's body. After a broken frame, reading goes on from the next header."""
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


class Protocol(LanguageServerProtocol):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        for method in _OWN_METHODS:
            del self.fm.builtin_features[method]

    def parse(self, body: bytes) -> dict[str, Any] | None:
        """None, once the editor has been told, if the body is no message."""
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
        if method == types.INITIALIZED:
            data["params"] = {}
        elif method == types.SHUTDOWN:
            data.pop("params", None)
        try:
            self._require_order(method)
            message = self.structure_message(data)
        except exceptions.JsonRpcException as error:
            self.refuse(data, error)
        else:
            self.handle_message(message)

    def exit(self) -> NoReturn:
        raise SystemExit(0 if self._shutdown else 1)

    def refuse(self, data: dict[str, Any], error: exceptions.JsonRpcException) -> None:
        """Only a request can be answered."""
        if "id" in data and "method" in data:
            self._send_error(data["id"], error)

    def _require_order(self, method: str | None) -> None:
        if self._shutdown:
            raise exceptions.JsonRpcInvalidRequest("The server has been shut down.")
        if self._workspace is None and method != types.INITIALIZE:
            raise exceptions.JsonRpcServerNotInitialized()
        if self._workspace is not None and method == types.INITIALIZE:
            raise exceptions.JsonRpcInvalidRequest("The server is initialized already.")

    def _send_error(self, request: int | str | None, error: exceptions.JsonRpcException) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": request, "error": error.to_response_error()})
