"""Shows how far indexing has come, in an editor that can."""

from concurrent.futures import Future
from itertools import count
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer


class ProgressBar:
    def __init__(self, server: LanguageServer) -> None:
        self._server = server
        self._numbers = count(1)
        self._token: str | None = None
        self._has_begun = False

    def report(self, done: int, total: int) -> None:
        if self._token is None:
            token = self._token = f"indexing-{next(self._numbers)}"
            request = self._server.window_work_done_progress_create(types.WorkDoneProgressCreateParams(token))
            request.add_done_callback(lambda answer: self._begin(token, answer))
        elif self._has_begun:
            message = f"{done:,} of {total:,}"
            self._send(
                self._token, types.WorkDoneProgressReport(message=message, percentage=100 * done // total)
            )

    def end(self) -> None:
        if self._token and self._has_begun:
            self._send(self._token, types.WorkDoneProgressEnd())
        self._token, self._has_begun = None, False

    def _begin(self, token: str, answer: "Future[Any]") -> None:
        if answer.cancelled() or answer.exception():
            return
        # Indexing may have ended before the editor answered.
        self._send(token, types.WorkDoneProgressBegin("Checking skills", percentage=0))
        if token == self._token:
            self._has_begun = True
        else:
            self._send(token, types.WorkDoneProgressEnd())

    def _send(self, token: str, value: object) -> None:
        self._server.progress(types.ProgressParams(token, value))
