"""Keeps a snapshot up to date.

When a config, a manifest or a root changes, a partial snapshot of the open files is used at once, while
another thread builds the complete one. That thread shares no state with the loop until it hands it over.
"""

import gc
import threading
import time
from collections.abc import Iterable
from functools import partial
from typing import Protocol

from skill_lsp.ide.snapshot import Inputs, Snapshot
from skill_lsp.ide.update import update
from skill_lsp.server.loop import Loop
from skill_lsp.targets.target import Target

# Seconds. The editor's first files, and the rest of a burst of events, arrive in this time.
_BUILD_DELAY = 0.02
# Seconds without an edit, after which the work on a large catalog will not be noticed.
_SETTLE_DELAY = 0.4
_FILES_PER_PROGRESS_REPORT = 250


class IndexListener(Protocol):
    def on_changed(self, files: set[str], *, is_new_snapshot: bool) -> None:
        """`files` are the real paths of those that may have changed, or whose findings may have."""

    def on_progress(self, done: int, total: int) -> None: ...

    def on_indexed(self) -> None: ...


class _BuildAbandoned(Exception):
    pass


class _Changes:
    def __init__(self) -> None:
        self.edited: set[str] = set()
        self.events: set[str] = set()


class Index:
    def __init__(self, loop: Loop, listener: IndexListener) -> None:
        self._loop = loop
        self._listener = listener
        self.folders: tuple[str, ...] = ()
        self.targets: tuple[Target, ...] = ()
        self._texts: dict[str, str | None] = {}
        self._snapshot: Snapshot | None = None
        self._unapplied = _Changes()
        # While a complete snapshot is being built, what has changed since that began.
        self._during_build: _Changes | None = None
        self._is_configured = self._has_failed = False
        # When the user will have paused for long enough.
        self._settle_time = 0.0

    def configure(self, folders: Iterable[str], targets: Iterable[Target]) -> None:
        self.folders, self.targets = tuple(dict.fromkeys(folders)), tuple(targets)
        self._snapshot = self._during_build = None
        self._is_configured = True
        self._loop.schedule(self._start_build, _BUILD_DELAY)
        self._loop.schedule(self.current)

    def set_text(self, path: str, text: str | None) -> None:
        """With None, the file is open but is read from disk."""
        if path in self._texts:
            self._settle_time = time.monotonic() + _SETTLE_DELAY
        self._texts[path] = text
        self._note(edited=[path])

    def close(self, path: str) -> None:
        self._texts.pop(path, None)
        self._note(edited=[path])

    def note_events(self, paths: Iterable[str]) -> None:
        """Something has happened to these files or folders on disk."""
        self._note(events=list(paths))

    def current(self) -> Snapshot:
        """Up to date with every change so far."""
        changes, self._unapplied = self._unapplied, _Changes()
        if changes.edited or changes.events:
            # Should the update fail, a half-updated snapshot must not stay.
            snapshot, self._snapshot = self._snapshot, None
            files = update(snapshot, self._texts, changes.edited, changes.events) if snapshot else None
            if snapshot and files is not None:
                self._use(snapshot, files)
        if self._snapshot is None:
            if self._during_build is None:
                self._loop.schedule(self._start_build, _BUILD_DELAY)
            snapshot = Snapshot(self._inputs(), is_complete=False).fill()
            self._use(snapshot, snapshot.files, is_new=True)
        assert self._snapshot is not None
        return self._snapshot

    @property
    def is_building(self) -> bool:
        return self._is_configured and not self.current().is_complete and not self._has_failed

    def _note(self, edited: Iterable[str] = (), events: Iterable[str] = ()) -> None:
        for changes in filter(None, (self._unapplied, self._during_build)):
            changes.edited.update(edited)
            changes.events.update(events)
        self._loop.schedule(self.current)

    def _inputs(self) -> Inputs:
        return Inputs(self.folders, self.targets, dict(self._texts))

    def _use(self, snapshot: Snapshot, files: set[str], *, is_new: bool = False) -> None:
        self._snapshot = snapshot
        self._listener.on_changed(files, is_new_snapshot=is_new)
        if not snapshot.is_settled:
            self._loop.schedule(self._settle_next, self._settle_time - time.monotonic())

    def _settle_next(self) -> None:
        """A little at a time, so that messages are handled in between."""
        snapshot = self.current()
        if not snapshot.is_settled:
            self._listener.on_changed(snapshot.settle_part(), is_new_snapshot=False)
            self._loop.schedule(self._settle_next)

    def _start_build(self) -> None:
        self._during_build = _Changes()
        threading.Thread(target=self._build, args=(self._inputs(), self._during_build), daemon=True).start()

    def _build(self, inputs: Inputs, changes: _Changes) -> None:
        def on_progress(done: int, total: int) -> None:
            self._loop.idle.wait()
            if self._during_build is not changes:
                raise _BuildAbandoned
            if done % _FILES_PER_PROGRESS_REPORT == 0:
                self._loop.post(partial(self._listener.on_progress, done, total))

        # The last snapshot has reference cycles, and nothing else would free it soon.
        gc.collect()
        try:
            outcome: Snapshot | Exception = Snapshot(inputs, is_complete=True).fill(on_progress)
        except Exception as error:
            outcome = error
        self._loop.post(partial(self._finish_build, outcome, changes))

    def _finish_build(self, outcome: Snapshot | Exception, changes: _Changes) -> None:
        if self._during_build is not changes:
            return
        self._during_build = None
        self._has_failed = isinstance(outcome, Exception)
        if isinstance(outcome, Exception):
            self._listener.on_indexed()
            raise outcome
        self._snapshot, self._unapplied = outcome, changes
        # Those changes may call for yet another snapshot.
        if self.current() is outcome:
            self._use(outcome, outcome.files, is_new=True)
            self._listener.on_indexed()
