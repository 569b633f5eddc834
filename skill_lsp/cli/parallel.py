"""Spreads work on many files over the machine's cores.

A bare fork shares everything that the parent has cached, and starts some 30 ms sooner than a
`multiprocessing` pool. Where there is no fork, the work is done in the one process.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO, TypeVar

from skill_lsp.text.masking import KNOWN_SECRETS

T = TypeVar("T")
R = TypeVar("R")

# With less work than this, in seconds, a process costs more than it saves.
_MIN_WORK_PER_PROCESS = 0.02
_MAX_PROCESSES = 8
# A batch's number is one byte, so that each process takes whole ones from the queue.
_MAX_BATCHES = 256


def map_on_all_cores(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Starts alone, and brings in more processes once the pace shows that enough work is left."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    most = min(cores, _MAX_PROCESSES) if hasattr(os, "fork") else 1
    results = list(map(work, items[:1]))
    # The first item also pays for imports, so it says little about the rest.
    start = time.thread_time()
    for done in range(1, len(items)):
        results.append(work(items[done]))
        left = (time.thread_time() - start) / done * (len(items) - done - 1)
        processes = min(most, len(items) - done - 1, int(left / _MIN_WORK_PER_PROCESS))
        if processes > 1:
            return results + _shared_out(work, items[done + 1 :], processes)
    return results


def _shared_out(work: Callable[[T], R], items: Sequence[T], processes: int) -> list[R]:
    """Each process takes the next batch when it is free, since skills differ in size a thousandfold."""
    import pickle
    import signal

    size = -(-len(items) // _MAX_BATCHES)
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    queue, writing = os.pipe()
    os.write(writing, bytes(range(len(batches))))
    os.close(writing)

    def take() -> Iterator[tuple[int, list[R]]]:
        while number := os.read(queue, 1):
            yield number[0], list(map(work, batches[number[0]]))

    def send(pipe: BinaryIO) -> None:
        # Pickled as they are made, so that the parent does not wait for that at the end.
        pickled = [pickle.dumps(batch, pickle.HIGHEST_PROTOCOL) for batch in take()]
        # The parent prints the results, so it must know the secrets of the files that were read here.
        pickle.dump((pickled, KNOWN_SECRETS.values), pipe, pickle.HIGHEST_PROTOCOL)

    children: list[tuple[int, BinaryIO]] = []
    try:
        # A container may limit the number of processes. Those that did start take all the batches.
        with suppress(OSError):
            for _ in range(processes - 1):
                children.append(_start(send))
        done = dict(take())
        for _, pipe in children:
            try:
                pickled, secrets = pickle.load(pipe)
            except (EOFError, pickle.UnpicklingError):
                continue
            KNOWN_SECRETS.add(secrets)
            while pickled:
                done.update([pickle.loads(pickled.pop())])
    finally:
        os.close(queue)
        for process, pipe in children:
            pipe.close()
            # If whoever started us ignores SIGCHLD, a child that has ended is already gone.
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)
    # If a child died, doing its batches here gives either the results or the real error.
    return [result for number, batch in enumerate(batches) for result in done.get(number) or map(work, batch)]


def _start(run: Callable[[BinaryIO], None]) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    try:
        process = os.fork()
    except OSError:
        os.close(reading)
        os.close(writing)
        raise
    if process:
        os.close(writing)
        return process, open(reading, "rb")
    try:
        os.close(reading)
        with open(writing, "wb") as pipe:
            run(pipe)
    finally:
        os._exit(0)
