"""Runs one inline command, for `run --exec`. Nothing else in skill-lsp runs a skill's text."""

import contextlib
import os
import shutil
import subprocess
import sys

from skill_lsp.resolver.inline_shell.arguments import RefusedArgument, bind_arguments
from skill_lsp.targets.calling.turn import Segment
from skill_lsp.text.records import NamedTuple

_POSIX_SHELLS = ("sh", "bash")
_PROGRAMS = {"powershell": ("pwsh", "powershell")}
_OPTIONS = {"powershell": ("-NoProfile", "-NonInteractive", "-Command"), "cmd": ("/d", "/c")}
_SUPERVISOR = os.path.join(os.path.dirname(os.path.abspath(__file__)), "supervisor.py")
# For the supervisor to start, and to end what the command left.
_GRACE_SECONDS = 5


class CommandResult(NamedTuple):
    # Without a status, its last line says why.
    output: str
    # None if the command was not run, or did not finish.
    status: int | None = None


def run_command(
    segment: Segment, shell: str, project: str, timeout: float, *, keeps_errors: bool
) -> CommandResult:
    program = next(filter(None, map(shutil.which, _PROGRAMS.get(shell, (shell,)))), None)
    if program is None:
        return CommandResult(f"[not run: the shell `{shell}` is not installed]")
    try:
        script, variables = bind_arguments(segment.command, is_posix=shell in _POSIX_SHELLS)
        command = [program, *_OPTIONS.get(shell, ("-c",)), script]
        arguments = [project + "/", "keep" if keeps_errors else "drop", *command]
        ending, _, output = _supervised(arguments, variables, timeout).partition("\n")
    except (RefusedArgument, OSError, ValueError) as reason:
        return CommandResult(f"[not run: {reason}]")
    if ending.startswith("["):
        return CommandResult(f"{output.strip()}\n{ending}".lstrip())
    return CommandResult(output, int(ending))


def _supervised(arguments: list[str], variables: dict[str, str], timeout: float) -> str:
    """The supervisor ends the command once its input closes, which it does however this process ends."""
    reading, writing = os.pipe()
    with open(reading, "rb") as child_input, open(writing, "wb") as keep_alive:
        supervisor = subprocess.Popen(
            # With -P, no file beside the supervisor is taken for a module.
            [sys.executable, "-P", _SUPERVISOR, str(timeout), *arguments],
            env=os.environ | variables,
            stdin=child_input,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        try:
            output = supervisor.communicate(timeout=timeout + _GRACE_SECONDS)[0].decode()
        except subprocess.TimeoutExpired:
            return f"[timed out after {timeout:g} s, and its processes could not be ended]"
        finally:
            keep_alive.close()
            if supervisor.poll() is None:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    supervisor.communicate(timeout=_GRACE_SECONDS)
                supervisor.kill()
    return output if supervisor.returncode == 0 else "[the command's supervisor failed]"
