"""The entry point. Only the module of the command that was asked for is imported."""

import argparse
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from typing import NoReturn

from skill_lsp import __version__
from skill_lsp.cli.startup import import_yaml
from skill_lsp.cli.terminal import CannotRun, print_error, printable

COMMANDS = {
    "check": "find what will go wrong with skills",
    "serve": "start the language server",
    "hook": "check what an agent has just written, from its hook",
    "list": "show what an agent would find, and what becomes of each file",
    "show": "show one skill across the targets",
    "run": "resolve one turn, without a model",
    "catalog": "show the listing that the model is given",
    "search": "find skills by name, description, tags and triggers",
    "audit": "list what someone else's skills can do, and warn of risky content",
    "diff": "show what changes for the agents since a commit",
    "new": "make a skill",
    "pack": "write a skill as a zip for upload",
    "rule": "list the rules, or explain one",
}
# With no width given, every run would import `shutil` and its compression modules to find one.
_HELP_FORMAT = partial(argparse.HelpFormatter, width=100)
_INTERRUPTED, _PIPE_CLOSED = 130, 141


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def main(arguments: Sequence[str]) -> int:
    """Exit status: 0 fine; 1 errors found, or the command did not resolve; 2 could not run."""
    parser = _ArgumentParser(
        prog="skill-lsp",
        description="Shows what each AI agent does with a SKILL.md file.",
        formatter_class=_HELP_FORMAT,
    )
    parser.add_argument("--version", action="version", version=f"skill-lsp {__version__}")
    if not arguments or arguments[0] not in COMMANDS:
        choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
        for name, summary in COMMANDS.items():
            choices.add_parser(name, help=summary)
        parser.parse_args(arguments or ["--help"])
        parser.error("the command comes first")
    name = arguments[0]
    # A hook mostly finds that it has nothing to check.
    if name != "hook":
        import_yaml()
    command = import_module(f"skill_lsp.cli.commands.{name}")
    parser = _ArgumentParser(
        prog=f"skill-lsp {name}", description=command.__doc__, formatter_class=_HELP_FORMAT
    )
    command.configure(parser)
    try:
        status: int = command.run(parser.parse_intermixed_args(arguments[1:]))
    except CannotRun as error:
        print_error(str(error))
        return 2
    return status


def run() -> NoReturn:
    # A command makes many small objects and ends at once, so collecting them is wasted time.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Files and pipes get UTF-8, as skills are written, where Windows would choose a code page.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace", newline="\n")
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            status = _PIPE_CLOSED
        else:
            reason = f"`{error.filename}`: {error.strerror}" if error.filename else error.strerror or error
            print_error(f"{reason}.")
            status = 2
    except Exception:
        # Status 1 would make a bug in skill-lsp look like a finding.
        import traceback

        print(*map(printable, traceback.format_exc().splitlines()), sep="\n", file=sys.stderr, flush=True)
        status = 2
    # Exiting this way skips freeing every object, which takes time.
    os._exit(status)


def _is_closed_pipe(error: OSError) -> bool:
    # Windows calls a write to one an invalid argument.
    is_windows_kind = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_windows_kind
