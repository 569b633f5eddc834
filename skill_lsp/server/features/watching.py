"""Learns of changes on disk: from the editor's events, and by polling.

Some editors watch no files, some report only their own writes, and none watches the home folder.
"""

import time

from lsprotocol import types

from skill_lsp.server.session import Session
from skill_lsp.server.uris import paths_of

_PATHS_PER_BATCH = 200
_SECONDS_BETWEEN_POLLS = 1
# In a large workspace, polls are spaced out so that they take at most this share of the time.
_MAX_SHARE_OF_TIME = 0.01


def register_watcher(session: Session, params: types.InitializedParams) -> None:
    if session.client.watches_files:
        # A skill may link to a file of any name.
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        session.client_register_capability(types.RegistrationParams([registration]))


def on_events(session: Session, params: types.DidChangeWatchedFilesParams) -> None:
    session.documents.changed_on_disk(paths_of(event.uri for event in params.changes))


def start_polling(session: Session) -> None:
    session.loop.schedule(_Poller(session).poll_batch, _SECONDS_BETWEEN_POLLS)


class _Poller:
    """Checks every path that the findings depend on, in batches so that no request waits for long."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._unchecked: list[str] = []
        self._changed: list[str] = []
        self._seconds_spent = 0.0

    def poll_batch(self) -> None:
        loop = self._session.loop
        # Polling must go on even if this batch fails.
        loop.schedule(self.poll_batch, _SECONDS_BETWEEN_POLLS)
        disk = self._session.index.current().disk
        started = time.thread_time()
        self._unchecked = self._unchecked or list(disk.stamps)
        self._changed += filter(disk.restamp, self._unchecked[-_PATHS_PER_BATCH:])
        del self._unchecked[-_PATHS_PER_BATCH:]
        self._seconds_spent += time.thread_time() - started
        if self._unchecked:
            loop.schedule(self.poll_batch)
            return
        loop.schedule(self.poll_batch, max(_SECONDS_BETWEEN_POLLS, self._seconds_spent / _MAX_SHARE_OF_TIME))
        changed, self._changed, self._seconds_spent = self._changed, [], 0.0
        self._session.documents.changed_on_disk(changed)
