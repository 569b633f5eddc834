#!/usr/bin/env python3
"""Capture the request that a real agent sends to its model for one set-up, offline.

    wire.py AGENT [--whole] < CASE.json

Prints the record that cases.py keeps, or with --whole all the text of the requests. The agent runs as in
observe.py, against the model of mock_model.py. setups.py describes the case.

The case's "setup", inline shell and hooks are run: use it on your own fixtures only.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import observe
from case_files import ROOTS, Case
from install import prepare_copilot
from mock_model import MockModel, send, strings
from setups import Scratch, laid_out
from wire_records import record_of

_FOR_SETUP = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    **dict.fromkeys(("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"), "test"),
    **dict.fromkeys(("GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "test@example.com"),
}
# Git's own data, and what agents keep about the machine and the session.
_NOT_KEPT = re.compile(
    r"\.git/(?!HEAD$|worktrees/[^/]+/(?:gitdir|commondir)$)|^~/(?:\.claude\.json|\.cache/|\.npm/)"
    r"|/(?:backups|debug|logs?|sessions|\.?tmp)/|\.(?:lock|sqlite.*|db.*)$"
)


def files_in(scratch: Scratch) -> dict[str, Any]:
    """In the form of a case's files."""
    files: dict[str, Any] = {}
    for path in sorted(scratch.top.rglob("*")):
        is_at_home = path.is_relative_to(scratch.home)
        name = f"~/{path.relative_to(scratch.home)}" if is_at_home else os.path.relpath(path, scratch.project)
        if _NOT_KEPT.search(name):
            continue
        if path.is_symlink():
            files[name] = {"symlink": os.readlink(path)}
        elif path.is_file():
            files[name] = scratch.portable(path.read_bytes().decode(errors="surrogateescape"))
    return files


def set_up(case: Case, box: observe.AgentSandbox, scratch: Scratch) -> dict[str, Any]:
    """Run the case's "setup", and give the files that it changed, so that a replay need not run it."""
    before = files_in(scratch)
    command = ["sh", "-e", "-c", case.get("setup", "git init -q")]
    variables = box.env | _FOR_SETUP | {"AGENT": box.program}
    done = subprocess.run(command, cwd=scratch.project, env=variables, input=b"", capture_output=True)
    if done.returncode:
        sys.exit(f"{case['name']}: the setup failed: {(done.stdout + done.stderr).decode()[-400:]}")
    after = files_in(scratch)
    return {name: after.get(name) for name in before | after if before.get(name) != after.get(name)}


def capture(case: Case, agent: str) -> tuple[list[str], dict[str, Any]]:
    """The text of the requests, and the files that the setup made."""
    with laid_out(case, agent) as scratch, MockModel() as model:
        box = observe.AgentSandbox(agent, scratch.top)
        if agent == "copilot":
            prepare_copilot(box)
        made = set_up(case, box, scratch)
        box.project = scratch.start(case)
        box.env |= {name: scratch.expanded(value) for name, value in case.get("variables", {}).items()}
        # Some agents unpack large files, and leave them behind.
        (temporary := Path(scratch.top, "tmp")).mkdir()
        box.env["TMPDIR"] = str(temporary)
        out, err = send(agent, box, model, case["message"])
        if not model.requests and not case["message"].startswith("/"):
            sys.exit(f"{case['name']}: {agent} sent nothing: {(out + err)[-400:]}")
        return [scratch.portable(text) for text in strings(model.requests)], made


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agent", choices=ROOTS)
    parser.add_argument("--whole", action="store_true", help="print all the text of the requests")
    args = parser.parse_args()
    observe.isolate(args.agent)
    case = json.load(sys.stdin)
    texts, made = capture(case, args.agent)
    record = record_of(texts, case, args.agent)
    if not texts:
        record["is_aborted"] = True
    if "setup" in case:
        record["made"] = made
    print("\n".join(texts) if args.whole else json.dumps(record))


if __name__ == "__main__":
    main()
