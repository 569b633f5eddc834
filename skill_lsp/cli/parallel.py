"""Spreads work on many files over the machine's cores.

A bare fork shares everything that the parent has cached, and starts some 30 ms sooner than a
`multiprocessing` pool. Where there is no fork, the work is done in the one process.
"""

import os
import pickle
import signal
from collections.abc import Callable, Sequence
from typing import BinaryIO, TypeVar

from skill_lsp.text.masking import KNOWN_SECRETS

T = TypeVar("T")
R = TypeVar("R")

# Below this, a process costs more than it saves.
_ITEMS_PER_PROCESS = 100
_MAX_PROCESSES = 8


def map_on_all_cores(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = max(min(cores, _MAX_PROCESSES, len(items) // _ITEMS_PER_PROCESS), 1) if hasattr(os, "fork") else 1
    shares = [items[index::count] for index in range(count)]
    children: list[tuple[int, BinaryIO]] = []
    try:
        for share in shares[1:]:
            children.append(_start(work, share))
        results = [[work(item) for item in shares[0]]]
        for (_, pipe), share in zip(children, shares[1:], strict=True):
            try:
                done, secrets = pickle.load(pipe)
                KNOWN_SECRETS.add(secrets)
                results.append(done)
            except (EOFError, pickle.UnpicklingError):
                # The child died. Doing its share here gives either the results or the real error.
                results.append([work(item) for item in share])
    finally:
        for process, pipe in children:
            pipe.close()
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
    return [results[index % count][index // count] for index in range(len(items))]


def _start(work: Callable[[T], R], share: Sequence[T]) -> tuple[int, BinaryIO]:
    reading, writing = os.pipe()
    process = os.fork()
    if process:
        os.close(writing)
        return process, open(reading, "rb")
    try:
        os.close(reading)
        with open(writing, "wb") as pipe:
            done = [work(item) for item in share]
            # The parent prints the results, so it must know the secrets of the files that were read here.
            pipe.write(pickle.dumps((done, KNOWN_SECRETS.values), pickle.HIGHEST_PROTOCOL))
    finally:
        os._exit(0)
