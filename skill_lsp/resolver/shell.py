"""Runs a skill's inline shell, for `run --exec`. Nothing else in skill-lsp runs a skill's text."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from skill_lsp.document.wording import code
from skill_lsp.targets.turn import ActiveSkill, Segment

_MAX_OUTPUT_BYTES = 1_000_000
_POSIX_SHELLS = ("sh", "bash")
_PROGRAMS = {"powershell": ("pwsh", "powershell")}
_OPTIONS = {"powershell": ("-NoProfile", "-NonInteractive", "-Command"), "cmd": ("/d", "/c")}
# Nothing in such a word means anything to a shell, or to a language that a shell calls.
_PLAIN_WORD = r"[\w.,:/=+-]*"
_RUNNERS = (
    r"eval|exec|command|builtin|source|\.|env|sudo|nohup|nice|time|timeout \S+|xargs|(?:ba|z|da)?sh|iex|call"
)
# Text after which the next word, or the rest of this one, is taken for a command.
_COMMAND_POSITION = (
    rf"(?:\A|[;&|(`\n]|(?<!\S)(?:[{{!]|if|then|else|elif|do|while|until|-exec|{_RUNNERS})\s)"
    r"(?:\s*(?:\w+=\S*|-\S+)\s)*\s*+(?!\w+=)[^\s;&|<>]*\Z"
)
# Commands that read their own arguments as code, where even a quoted variable is not safe.
_INTERPRETS = (
    r"\(\(|\[\[|\$\[|\$\{\w+[:\[]|(?<![\w-])(?:eval|let|declare|typeset|trap|xargs|find|ssh|watch|su"
    r"|(?:ba|z|da)?sh|pwsh|[gm]?awk|sed|python[\d.]*|perl|ruby|node|php|sqlite3)(?![\w-])"
)


class _Refused(Exception):
    pass


def run_inline_shell(active: ActiveSkill, timeout: float) -> None:
    """Put each command's output, or the reason that there is none, in its place."""
    skill = active.skill
    shell = skill.shell
    program = next(filter(None, map(shutil.which, _PROGRAMS.get(shell, (shell,)))), None)
    for index, segment in enumerate(active.segments):
        if segment.kind != "shell":
            continue
        try:
            if program is None:
                raise _Refused(f"the shell `{shell}` is not installed")
            script, variables = _script(segment.command, shell in _POSIX_SHELLS)
            output = _capture(
                [program, *_OPTIONS.get(shell, ("-c",)), script], skill.env.project, variables, timeout
            )
        except (_Refused, OSError, ValueError) as reason:
            output = f"[not run: {reason}]"
        active.segments[index] = segment._replace(text=output or skill.target.empty_shell_output)


def _script(parts: Sequence[Segment], is_posix: bool) -> tuple[str, dict[str, str]]:
    """The command with its arguments passed as variables, which a shell expands but never parses."""
    own_text = "".join("_" if part.kind == "argument" else part.text for part in parts)
    needs_plain_words = not is_posix or re.search(_INTERPRETS, own_text)
    script = ""
    variables: dict[str, str] = {}
    for part in parts:
        if part.kind != "argument":
            script += part.text
            continue
        if part.text and re.search(_COMMAND_POSITION, script[-200:]):
            raise _Refused(f"the argument {code(part.text)} would be run as a command")
        if re.fullmatch(_PLAIN_WORD, part.text):
            script += part.text
        elif needs_plain_words:
            raise _Refused(f"this command could read the argument {code(part.text)} as code")
        else:
            name = f"SKILL_ARGUMENT_{len(variables)}"
            variables[name] = part.text
            script += f"'\"${{{name}}}\"'" if _is_in_single_quotes(script) else f"${{{name}}}"
    return script, variables


def _is_in_single_quotes(script: str) -> bool:
    balanced = re.match(r"""(?:\\.|'[^']*'|"(?:[^"\\]|\\.)*"|[^\\'"])*+""", script, re.DOTALL)
    return balanced is not None and script.startswith("'", balanced.end())


def _capture(command: list[str], folder: str, variables: dict[str, str], timeout: float) -> str:
    with (
        subprocess.Popen(
            command,
            cwd=folder + "/",
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process,
        ThreadPoolExecutor(1) as reader,
    ):
        assert process.stdout is not None
        output = reader.submit(process.stdout.read, _MAX_OUTPUT_BYTES)
        try:
            is_cut = len(output.result(timeout)) == _MAX_OUTPUT_BYTES
            status = 0 if is_cut else process.wait(timeout)
            ending = "\n[output cut]" if is_cut else f"\n[exit status {status}]" if status else ""
        except (TimeoutError, subprocess.TimeoutExpired):
            ending = f"\n[timed out after {timeout:g} s]"
        finally:
            _end(process)
    return (output.result().decode(errors="replace").strip() + ending).lstrip("\n")


def _end(process: "subprocess.Popen[bytes]") -> None:
    """End the shell and whatever it started."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if os.name == "posix":
            os.killpg(process.pid, signal.SIGKILL)
        else:
            subprocess.run(
                ["taskkill", "/f", "/t", "/pid", str(process.pid)], capture_output=True, check=False
            )
