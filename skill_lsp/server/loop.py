"""The one thread that touches the server's state. Messages come first, and chores fill the pauses."""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from queue import Empty, SimpleQueue
from typing import NoReturn

Task = Callable[[], object]


class Loop:
    def __init__(self) -> None:
        self._inbox: SimpleQueue[Task] = SimpleQueue()
        self._chores: dict[Task, float] = {}
        # Set while the loop waits. Another thread that holds back for it cannot slow an answer.
        self.idle = threading.Event()

    def post(self, task: Task) -> None:
        """For any thread."""
        self._inbox.put(task)

    def schedule(self, chore: Task, delay: float = 0) -> None:
        """Run it once, in a pause after `delay` seconds. Scheduling it again moves that time."""
        self._chores[chore] = time.monotonic() + delay

    def run(self, guard: Callable[[], AbstractContextManager[None]]) -> NoReturn:
        """Until a task raises SystemExit."""
        while True:
            task = self._next()
            with guard():
                task()

    def _next(self) -> Task:
        chore = min(self._chores, key=self._chores.__getitem__, default=None)
        wait = max(self._chores[chore] - time.monotonic(), 0) if chore else None
        if wait != 0 and self._inbox.empty():
            self.idle.set()
        try:
            return self._inbox.get(timeout=wait)
        except Empty:
            assert chore is not None
            del self._chores[chore]
            return chore
        finally:
            self.idle.clear()
