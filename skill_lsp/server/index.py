"""Keeps a true snapshot at hand.

When files come and go or a config changes, a glimpse of the open files serves at once, while another
thread makes the whole snapshot. That thread shares no state with the loop until it hands the snapshot over.
"""

import gc
import threading
from collections.abc import Iterable
from functools import partial
from typing import Protocol

from skill_lsp.ide.snapshot import Inputs, Snapshot
from skill_lsp.server.loop import Loop
from skill_lsp.targets.target import Target

# Seconds. The editor's first files, and the rest of a burst of events, arrive in this time.
_BUILD_DELAY = 0.02
# A pause in typing, in which a large skill set can be settled unnoticed.
_SETTLE_DELAY = 0.4
_FILES_PER_REPORT = 250


class Listener(Protocol):
    def on_findings_changed(self, owners: set[str], *, is_all: bool) -> None: ...

    def on_progress(self, done: int, total: int) -> None: ...

    def on_indexed(self) -> None: ...


class _Abandoned(Exception):
    pass


class _Changes:
    def __init__(self) -> None:
        self.edited: set[str] = set()
        self.events: set[str] = set()


class Index:
    def __init__(self, loop: Loop, listener: Listener) -> None:
        self._loop = loop
        self._listener = listener
        self.folders: tuple[str, ...] = ()
        self.targets: tuple[Target, ...] = ()
        self._texts: dict[str, str | None] = {}
        self._snapshot: Snapshot | None = None
        self._unapplied = _Changes()
        # What has happened since the whole snapshot was begun, while one is being made.
        self._missed: _Changes | None = None
        self._is_configured = self._has_failed = False

    def configure(self, folders: Iterable[str], targets: Iterable[Target]) -> None:
        self.folders, self.targets = tuple(dict.fromkeys(folders)), tuple(targets)
        self._snapshot = self._missed = None
        self._is_configured = True
        self._loop.schedule(self._start_build, _BUILD_DELAY)
        self._loop.schedule(self.current)

    def set_text(self, path: str, text: str | None) -> None:
        self._texts[path] = text
        self._note(edited=[path])

    def close(self, path: str) -> None:
        del self._texts[path]
        self._note(edited=[path])

    def notice(self, paths: list[str]) -> None:
        """Something has happened to these files or folders on disk."""
        self._note(events=paths)

    def current(self) -> Snapshot:
        """Up to date with every change so far."""
        changes, self._unapplied = self._unapplied, _Changes()
        if changes.edited or changes.events:
            # Should the update fail, a half-updated snapshot must not stay.
            snapshot, self._snapshot = self._snapshot, None
            owners = snapshot.update(self._texts, changes.edited, changes.events) if snapshot else None
            if snapshot and owners is not None:
                self._use(snapshot, owners)
        if self._snapshot is None:
            if self._missed is None:
                self._loop.schedule(self._start_build, _BUILD_DELAY)
            glimpse = Snapshot(self._inputs(), is_whole=False).fill()
            self._use(glimpse, glimpse.owners)
        assert self._snapshot is not None
        return self._snapshot

    @property
    def is_building(self) -> bool:
        return self._is_configured and not self.current().is_whole and not self._has_failed

    def settle(self, most_sets: int | None = None) -> None:
        snapshot = self.current()
        if snapshot.checker.unsettled:
            self._use(snapshot, snapshot.settle(most_sets), settle_delay=0)

    def _settle_next(self) -> None:
        self.settle(1)

    def _note(self, edited: Iterable[str] = (), events: Iterable[str] = ()) -> None:
        for changes in filter(None, (self._unapplied, self._missed)):
            changes.edited.update(edited)
            changes.events.update(events)
        self._loop.schedule(self.current)

    def _inputs(self) -> Inputs:
        return Inputs(self.folders, self.targets, dict(self._texts))

    def _use(self, snapshot: Snapshot, owners: set[str], settle_delay: float = _SETTLE_DELAY) -> None:
        self._snapshot = snapshot
        self._listener.on_findings_changed(owners, is_all=False)
        if snapshot.checker.unsettled:
            self._loop.schedule(self._settle_next, settle_delay)

    def _start_build(self) -> None:
        self._missed = _Changes()
        threading.Thread(target=self._build, args=(self._inputs(), self._missed), daemon=True).start()

    def _build(self, inputs: Inputs, missed: _Changes) -> None:
        def on_progress(done: int, total: int) -> None:
            self._loop.idle.wait()
            if self._missed is not missed:
                raise _Abandoned
            if done % _FILES_PER_REPORT == 0:
                self._loop.post(partial(self._listener.on_progress, done, total))

        # The last snapshot has cycles, and nothing else would free it soon.
        gc.collect()
        try:
            outcome: Snapshot | Exception = Snapshot(inputs, is_whole=True).fill(on_progress)
        except Exception as error:
            outcome = error
        self._loop.post(partial(self._adopt, outcome, missed))

    def _adopt(self, outcome: Snapshot | Exception, missed: _Changes) -> None:
        if self._missed is not missed:
            return
        self._missed = None
        self._has_failed = isinstance(outcome, Exception)
        if isinstance(outcome, Exception):
            self._listener.on_indexed()
            raise outcome
        self._snapshot, self._unapplied = outcome, missed
        if self.current() is outcome:
            self._listener.on_findings_changed(outcome.owners, is_all=True)
            self._listener.on_indexed()
