"""Times whole processes. Commands that are compared take turns, so that they get the same noise."""

import os
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

# A slow command is run fewer times.
_SECONDS_FOR_ONE_COMMAND = 4


class Measurement(NamedTuple):
    seconds: float
    # The peak of the largest process.
    megabytes: float


def run_once(command: Sequence[str], folder: Path) -> Measurement:
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise RuntimeError(f"{' '.join(command)} could not run in {folder}")
    return Measurement(seconds, usage.ru_maxrss / 1024)


def side_by_side(commands: Mapping[str, Sequence[str]], folder: Path, runs: int) -> dict[str, Measurement]:
    """The median of each, after one run that warms the disk's cache."""
    warm_ups = {name: run_once(command, folder) for name, command in commands.items()}
    costs: dict[str, list[Measurement]] = {name: [] for name in commands}
    for done in range(runs):
        for name, command in commands.items():
            if done * warm_ups[name].seconds < _SECONDS_FOR_ONE_COMMAND:
                costs[name].append(run_once(command, folder))
    return {
        name: Measurement(
            statistics.median(cost.seconds for cost in all_runs), max(cost.megabytes for cost in all_runs)
        )
        for name, all_runs in costs.items()
    }
