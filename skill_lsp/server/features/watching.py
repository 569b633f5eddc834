"""Learns of changes on disk: from the editor, and by looking.

Some editors watch no files, some report only their own writes, and none watches the home folder.
"""

import time

from lsprotocol import types

from skill_lsp.server.features.sync import on_disk_change
from skill_lsp.server.session import Session
from skill_lsp.server.uris import paths_of

_PATHS_PER_TURN = 200
_SECONDS_BETWEEN_SWEEPS = 1
# The rest after a sweep is at least so many times its length.
_REST_FACTOR = 100


def register(session: Session, params: types.InitializedParams) -> None:
    if session.capability("workspace.did_change_watched_files.dynamic_registration"):
        # A skill may link to a file of any name.
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        session.client_register_capability(types.RegistrationParams([registration]))


def start_looking(session: Session) -> None:
    session.loop.schedule(_Sweeper(session).sweep, _SECONDS_BETWEEN_SWEEPS)


def on_events(session: Session, params: types.DidChangeWatchedFilesParams) -> None:
    on_disk_change(session, paths_of(event.uri for event in params.changes))


class _Sweeper:
    """Goes round all that the findings rest on, a little at a time."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._unvisited: list[str] = []
        self._changed: list[str] = []
        self._spent = 0.0

    def sweep(self) -> None:
        self._session.loop.schedule(self.sweep, _SECONDS_BETWEEN_SWEEPS)
        disk = self._session.index.current().disk
        started = time.thread_time()
        self._unvisited = self._unvisited or list(disk.stamps)
        self._changed += filter(disk.restamp, self._unvisited[-_PATHS_PER_TURN:])
        del self._unvisited[-_PATHS_PER_TURN:]
        self._spent += time.thread_time() - started
        if self._unvisited:
            return self._session.loop.schedule(self.sweep)
        self._session.loop.schedule(self.sweep, max(_SECONDS_BETWEEN_SWEEPS, self._spent * _REST_FACTOR))
        changed, self._changed, self._spent = self._changed, [], 0.0
        return on_disk_change(self._session, changed) if changed else None
