"""Requests that need every skill. They wait for indexing, without holding up other messages."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified, JsonRpcException, JsonRpcRequestCancelled

from skill_lsp.server.transport import AnsweringProtocol
from skill_lsp.targets.environment import setting

NEED_EVERY_SKILL = (types.TEXT_DOCUMENT_REFERENCES, types.TEXT_DOCUMENT_RENAME, types.WORKSPACE_SYMBOL)


class WaitingRequests:
    def __init__(self, protocol: AnsweringProtocol) -> None:
        self._protocol = protocol
        self._requests: list[dict[str, Any]] = []

    def add(self, request: dict[str, Any]) -> None:
        self._requests.append(request)

    def dispatch_all(self) -> None:
        while self._requests:
            self._protocol.dispatch(self._requests.pop(0))

    def drop_outdated(self, message: dict[str, Any]) -> None:
        """Refuse those that the message cancels, or whose position it may move."""
        method = message.get("method")
        if method == types.CANCEL_REQUEST:
            cancelled = setting(message, "params", "id")
            self._refuse(
                [one for one in self._requests if one.get("id") == cancelled], JsonRpcRequestCancelled()
            )
        elif method in (types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_CLOSE):
            changed = _uri_in(message)
            self._refuse([one for one in self._requests if _uri_in(one) == changed], JsonRpcContentModified())

    def _refuse(self, requests: list[dict[str, Any]], error: JsonRpcException) -> None:
        for request in requests:
            self._requests.remove(request)
            self._protocol.refuse(request, error)


def _uri_in(message: dict[str, Any]) -> object:
    return setting(message, "params", "textDocument", "uri")
