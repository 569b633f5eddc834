"""The one thread that touches the server's state. Messages come first, and scheduled tasks run between."""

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
        self._due_times: dict[Task, float] = {}
        # Set while the loop waits. Indexing pauses while it is clear, so that it cannot slow an answer.
        self.idle = threading.Event()

    def post(self, task: Task) -> None:
        """Run it as soon as possible. Any thread may call this."""
        self._inbox.put(task)

    def schedule(self, task: Task, delay: float = 0) -> None:
        """Run it once, after `delay` seconds and when no message waits. A second call moves the time."""
        self._due_times[task] = time.monotonic() + delay

    def run(self, guard: Callable[[], AbstractContextManager[None]]) -> NoReturn:
        """Runs each task inside `guard`, until one raises SystemExit."""
        while True:
            task = self._next()
            with guard():
                task()

    def _next(self) -> Task:
        scheduled = min(self._due_times, key=self._due_times.__getitem__, default=None)
        wait = max(self._due_times[scheduled] - time.monotonic(), 0) if scheduled else None
        if wait != 0 and self._inbox.empty():
            self.idle.set()
        try:
            return self._inbox.get(timeout=wait)
        except Empty:
            assert scheduled is not None
            del self._due_times[scheduled]
            return scheduled
        finally:
            self.idle.clear()
