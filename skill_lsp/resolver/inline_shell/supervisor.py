"""Runs one command within a time limit, and then ends every process that it started.

This is a program of its own: `python supervisor.py SECONDS FOLDER keep|drop PROGRAM ARGUMENT...`, where the
third argument is for standard error. So it can adopt orphans without changing its caller's process, and can
clean up even if the caller is killed, which it learns from the end of its standard input. It prints a line
with the exit status or the reason that there is none, and then the command's output.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

_MAX_OUTPUT_BYTES = 1_000_000
_PR_SET_CHILD_SUBREAPER = 36


class _Run:
    def __init__(self, command: list[str], folder: str, keeps_errors: bool) -> None:
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if keeps_errors else subprocess.DEVNULL,
            start_new_session=True,
        )
        self.output = b""
        # None until the command is over.
        self.ending: str | None = None

    def follow(self) -> None:
        assert self.process.stdout is not None
        while chunk := os.read(self.process.stdout.fileno(), _MAX_OUTPUT_BYTES - len(self.output)):
            self.output += chunk
            if len(self.output) == _MAX_OUTPUT_BYTES:
                self.ending = "[output cut]"
                return
        self.ending = str(self.process.wait())


def main(seconds: float, folder: str, keeps_errors: bool, command: list[str]) -> NoReturn:
    stop = threading.Event()

    def stop_after(work: Callable[[], object]) -> None:
        def work_and_stop() -> None:
            work()
            stop.set()

        threading.Thread(target=work_and_stop, daemon=True).start()

    _contain()
    for name in ("SIGINT", "SIGTERM", "SIGBREAK" if sys.platform == "win32" else "SIGHUP"):
        signal.signal(getattr(signal, name), lambda *_: stop.set())
    try:
        run = _Run(command, folder, keeps_errors)
    except OSError as error:
        _finish(f"[not run: {error}]")
    try:
        stop_after(run.follow)
        stop_after(lambda: os.read(0, 1))
        cause = "[stopped by a signal]" if stop.wait(seconds) else f"[timed out after {seconds:g} s]"
        ending = cause if run.ending is None else run.ending
    finally:
        _end_descendants(run.process.pid)
    _finish(f"{ending}\n{run.output.decode(errors='replace')}")


def _finish(report: str) -> NoReturn:
    """Without waiting for the threads, which may be stuck on a pipe."""
    with contextlib.suppress(OSError):
        sys.stdout.buffer.write(report.encode(errors="replace"))
        sys.stdout.buffer.flush()
    os._exit(0)


if sys.platform == "win32":
    from ctypes import wintypes

    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("process_limit", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    def _contain() -> None:
        """All that this process starts is in its job, cannot leave it, and ends when this process does."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = wintypes.HANDLE
        job, limits = wintypes.HANDLE(kernel.CreateJobObjectW(None, None)), _JobLimits()
        limits.flags = _KILL_ON_JOB_CLOSE
        if not (
            kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits))
            and kernel.AssignProcessToJobObject(job, wintypes.HANDLE(kernel.GetCurrentProcess()))
        ):
            raise ctypes.WinError(ctypes.get_last_error())

    def _end_descendants(shell: int) -> None:
        """Closing the job ends them."""

else:

    def _contain() -> None:
        """On Linux, a process whose parent ends becomes a child of this one, so none is missed."""
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def _end_descendants(shell: int) -> None:
        """A process may start another before it dies, so this goes on until none is left."""
        import psutil

        while True:
            # Without adoption, an orphan can still be known by its session.
            found = {child.pid for child in psutil.Process().children(recursive=True)}
            killed = [process for process in psutil.pids() if _kill_if_ours(process, process in found, shell)]
            try:
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
            except ChildProcessError:
                return
            if not killed:
                return

    def _kill_if_ours(process: int, is_descendant: bool, shell: int) -> bool:
        """False too for one that is gone, or that has become another user's, as under `sudo`."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if is_descendant or os.getsid(process) == shell:
                # A whole group dies at once, so that it cannot outrun us by forking.
                os.killpg(os.getpgid(process), signal.SIGKILL)
                return True
        return False


if __name__ == "__main__":
    main(float(sys.argv[1]), sys.argv[2], sys.argv[3] == "keep", sys.argv[4:])
