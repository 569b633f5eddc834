#!/usr/bin/env python3
"""Find the options with which Claude Code takes a command for read-only, and write the model's table.

Every letter is tried, and every long option in the command's manual or help, so the commands and their
manuals must be installed. It takes about a quarter of an hour.
"""

import json
import re
import string
import subprocess
from pathlib import Path

import observe
import shell_observer

TABLE = Path(__file__).parents[2] / "skill_lsp/targets/agents/claude_code/shell/read_only_options.json"
_GIT = (
    "blame, branch, cat-file, config --get, describe, diff, for-each-ref, grep, log, ls-files, ls-remote, "
    "merge-base, reflog, remote, rev-list, rev-parse, shortlog, show, stash list, stash show, status, tag, "
    "worktree list"
)
_OTHERS = "base64 date fd file grep hostname md5sum pgrep ps rg sha1sum sha256sum sort tree"
COMMANDS = [*(f"git {name}" for name in _GIT.split(", ")), *_OTHERS.split()]
# The manuals of these refer to that of `git log` for most of their options.
_LIKE_LOG = ("git blame", "git reflog", "git shortlog", "git show", "git stash")


def candidates(command: str) -> list[str]:
    helps = [[*command.split()[:2], "--help"]]
    if command.startswith(_LIKE_LOG):
        helps.append(["git", "log", "--help"])
    if command == "ps":
        helps = [["ps", "--help", "all"]]
    runs = [subprocess.run(words, capture_output=True, text=True, check=False) for words in helps]
    text = "".join(run.stdout + run.stderr for run in runs)
    names = re.findall(r"--(?:\[no-\])?([a-z][a-z0-9-]*[a-z0-9])", text)
    if not names:
        raise RuntimeError(f"`{command}` has no manual here.")
    names += [f"no-{name}" for name in re.findall(r"--\[no-\]([a-z-]+)", text)]
    letters = [f"-{letter}" for letter in string.ascii_letters]
    return [*letters, *sorted({f"--{name}" for name in names})]


def permitted(command: str, options: list[str], value: str) -> list[str]:
    cases = [{"command": f"{command} {option}{value}"} for option in options]
    shell_observer.record(cases)
    return [option for option, case in zip(options, cases, strict=True) if case["permitted"]]


def options_of(command: str) -> dict[str, str]:
    options = candidates(command)
    switches = permitted(command, options, "")
    others = [option for option in options if option not in switches]
    # A `%` makes it a valid format for git too.
    with_text = permitted(command, others, "=%s")
    with_number = permitted(command, [option for option in others if option not in with_text], "=1")
    return {"switches": " ".join(switches), "text": " ".join(with_text), "number": " ".join(with_number)}


if __name__ == "__main__":
    observe.isolate()
    TABLE.write_text(json.dumps({command: options_of(command) for command in COMMANDS}, indent=1) + "\n")
