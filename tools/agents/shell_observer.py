"""Asks the real Claude Code which inline commands it permits.

A case is {"command", "allowed": [rule of `allowed-tools`], "permissions": {as in the project's settings}}.
No command is run: Claude Code is given a stand-in for its shell, which only says that it was started.
"""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import observe
from case_files import Case, write_files

_STARTED = "the stand-in was started"
_STAND_IN = f"#!/bin/sh\necho {_STARTED}\nexit 99\n"
_REFUSED = "permission check failed"
# Each turn gets slower with the number of skills and of earlier turns.
_BATCH_SIZE = 300


def batches(cases: list[Case]) -> Iterator[list[Case]]:
    """The cases of a batch have the same settings, so they can share a project."""
    groups: dict[str, list[Case]] = {}
    for case in cases:
        groups.setdefault(json.dumps(case.get("permissions")), []).append(case)
    for group in groups.values():
        yield from (group[start : start + _BATCH_SIZE] for start in range(0, len(group), _BATCH_SIZE))


def project_files(batch: list[Case]) -> dict[str, str]:
    """The skill `/cN` has the command of case N."""
    files = {".claude/settings.json": json.dumps({"permissions": batch[0].get("permissions", {})})}
    for number, case in enumerate(batch):
        command = case["command"]
        inline = f"```!\n{command}\n```" if "`" in command or "\n" in command else f"!`{command}`"
        header = f"description: Runs a command.\nallowed-tools: {json.dumps(case.get('allowed', []))}"
        files[f".claude/skills/c{number}/SKILL.md"] = f"---\n{header}\n---\n{inline}\n"
    return files


def record(cases: list[Case]) -> None:
    """Set each case's "permitted". The caller must be isolated."""
    for batch in batches(cases):
        files = project_files([*batch, {"command": "true"}])
        with _session(files) as agent:
            if _STARTED not in _answer(agent, f"/c{len(batch)}"):
                raise RuntimeError("Claude Code does not use the stand-in for its shell.")
            for number, case in enumerate(batch):
                answer = _answer(agent, f"/c{number}")
                if _REFUSED not in answer and _STARTED not in answer:
                    raise RuntimeError(f"No usable answer for {case}: {answer!r}")
                case["permitted"] = _REFUSED not in answer


@contextmanager
def _session(files: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    with tempfile.TemporaryDirectory() as scratch, observe.MockModel() as model:
        box = observe.AgentSandbox("claude-code", Path(scratch).resolve())
        shell = box.home / "bin/bash"
        trust = json.dumps({"projects": {str(box.project): {"hasTrustDialogAccepted": True}}})
        write_files([(shell, _STAND_IN), (box.home / ".claude.json", trust)])
        write_files((box.project / name, text) for name, text in files.items())
        shell.chmod(0o755)
        subprocess.run(["git", "init", "-q"], cwd=box.project, env=box.env, check=True, capture_output=True)
        env = box.env | observe.claude_code_variables(model)
        env |= {"CLAUDE_CODE_SHELL": str(shell), "SHELL": str(shell), "TMPDIR": scratch}
        streams = ["--input-format=stream-json", "--output-format=stream-json", "--verbose"]
        command = [box.program, "-p", *streams, "--no-session-persistence"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=box.project, env=env, stdin=pipe, stdout=pipe, text=True) as agent:
            yield agent
        model.shutdown()


def _answer(agent: subprocess.Popen[str], message: str) -> str:
    assert agent.stdin and agent.stdout
    request = {"type": "user", "message": {"role": "user", "content": message}}
    print(json.dumps(request), file=agent.stdin, flush=True)
    said = []
    for event in map(json.loads, agent.stdout):
        if event["type"] == "result":
            break
        if event["type"] == "assistant":
            said += [part.get("text", "") for part in event["message"]["content"]]
    return "".join(said)
