#!/usr/bin/env python3
"""Install this repository's hook in real agents, and have a mock model write skills.

    try_hooks.py [AGENT]... --command .venv/bin/skill-lsp [--record tests/hook_events.jsonl]

The request that follows a broken write must hold the finding, and any other write must add nothing.
Then the same is done with no skill-lsp on PATH: each write must go through, and Claude Code must tell the
user once. --record saves each event with its answer, for the tests to replay.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import observe
from mock_model import Json, MockModel, ToolCall, send, strings
from observe import AgentSandbox

REPOSITORY = Path(__file__).resolve().parents[2]
FINDING = "SKILL.md:6:17: warning[broken-link]"
NOTICE = "Skills will not be checked"
SKILL = "---\nname: {}\ndescription: Lists the tides. Use when the user asks about high water.\n---\n\n{}\n"
BROKEN, CLEAN = "See [the chart](chart.md).", "List the tides."


class Step(NamedTuple):
    name: str
    path: str
    # None for a new file.
    old: str | None
    new: str
    is_broken: bool = False


# In a library, because agents ask the user before they write to their own folders.
TIDES = "skills/tides/SKILL.md"
STEPS = [
    Step("writes a clean skill", "skills/moon/SKILL.md", None, SKILL.format("moon", CLEAN)),
    Step("writes a broken skill", TIDES, None, SKILL.format("tides", BROKEN), is_broken=True),
    Step("writes another file", "src/app.py", None, "print(1)\n"),
    Step("fixes the skill", TIDES, BROKEN, CLEAN),
    Step("breaks the skill", TIDES, CLEAN, BROKEN, is_broken=True),
]


def tools(write: str, edit: str, *keys: str) -> Callable[[Step, Path], ToolCall]:
    """`keys` name the path, a new file's text, and an edit's old and new text."""
    path, content, old, new = keys

    def call(step: Step, project: Path) -> ToolCall:
        where = {path: str(project / step.path)}
        if step.old is None:
            return ToolCall(write, where | {content: step.new})
        return ToolCall(edit, where | {old: step.old, new: step.new})

    return call


def patch(step: Step) -> str:
    added = "".join(f"+{line}\n" for line in step.new.splitlines())
    change = (
        f"Add File: {step.path}\n" if step.old is None else f"Update File: {step.path}\n@@\n-{step.old}\n"
    )
    return f"*** Begin Patch\n*** {change}{added}*** End Patch\n"


def gemini_call(step: Step, project: Path) -> ToolCall:
    name, arguments = tools("write_file", "replace", "file_path", "content", "old_string", "new_string")(
        step, project
    )
    return ToolCall(name, arguments | {"instruction": step.name} if step.old else arguments)


class Trial(NamedTuple):
    agent: str
    # The tools that an agent offers depend on the model.
    options: tuple[str, ...]
    call: Callable[[Step, Path], ToolCall]


TRIALS = [
    Trial(
        "claude-code",
        ("--allowedTools=Write,Edit", "--output-format=stream-json", "--verbose"),
        tools("Write", "Edit", "file_path", "content", "old_string", "new_string"),
    ),
    Trial(
        "codex",
        # A user trusts the hook in `/hooks`, which needs a terminal.
        ("--dangerously-bypass-hook-trust", "--sandbox=workspace-write"),
        lambda step, _: ToolCall("exec", f"await tools.apply_patch({json.dumps(patch(step))})"),
    ),
    Trial("gemini", (), gemini_call),
    Trial("opencode", (), tools("write", "edit", "filePath", "content", "oldString", "newString")),
    Trial(
        "opencode",
        ("--model=mock/gpt-5",),
        lambda step, _: ToolCall("apply_patch", {"patchText": patch(step)}),
    ),
    Trial("copilot", (), tools("create", "edit", "path", "file_text", "old_str", "new_str")),
    Trial("copilot", ("--model=gpt-5.4",), lambda step, _: ToolCall("apply_patch", patch(step))),
]


def install_hook(agent: str, box: AgentSandbox) -> None:
    """As docs/agent-hooks.md says."""
    if agent == "opencode":
        plugins = box.home / ".config/opencode/plugins"
        plugins.mkdir(parents=True)
        shutil.copy(REPOSITORY / "editors/opencode/skill-lsp.js", plugins)
    elif agent == "gemini":
        extension = str(REPOSITORY / "editors/gemini")
        box.run("extensions", "install", "--consent", extension, GEMINI_CLI_TRUST_WORKSPACE="true")
    else:
        box.run("plugin", "marketplace", "add", str(REPOSITORY))
        box.run("plugin", "add" if agent == "codex" else "install", "skill-lsp@skill-lsp")


def install_recorder(command: str, folder: Path) -> None:
    """A `skill-lsp` that keeps the events and answers of the real one, a line for each."""
    real, log = shlex.quote(command), shlex.quote(str(folder))
    program = folder / "skill-lsp"
    program.write_text(
        "#!/bin/sh\n"
        f'[ "$2" = --help ] && exec {real} "$@"\n'
        f'printf "%s\\n" "$(cat)" | tee -a {log}/events | {real} "$@" > {log}/answer\n'
        f'printf "%s\\n" "$(cat {log}/answer)" >> {log}/answers\n'
        f"cat {log}/answer\n"
    )
    program.chmod(0o755)


def run(trial: Trial, command: str | None) -> tuple[list[str], list[Json]]:
    """What went wrong, and the recorded steps."""
    with tempfile.TemporaryDirectory() as scratch, MockModel() as model:
        root = Path(scratch).resolve()
        box, programs = AgentSandbox(trial.agent, root), root / "bin"
        for folder in (box.home, programs, *((box.project / step.path).parent for step in STEPS)):
            folder.mkdir(parents=True, exist_ok=True)
        others = [path for path in box.env["PATH"].split(os.pathsep) if not Path(path, "skill-lsp").exists()]
        box.env |= {"PATH": os.pathsep.join([str(programs), *others]), "COPILOT_OFFLINE": "true"}
        subprocess.run(["git", "init", "-q"], cwd=box.project, env=box.env, check=True, capture_output=True)
        if command:
            install_recorder(command, programs)
        install_hook(trial.agent, box)
        model.calls = [trial.call(step, box.project) for step in STEPS]
        out, err = send(trial.agent, box, model, "Write the skills.", *trial.options)
        last = box.project / STEPS[-1].path
        if len(model.turns) != len(STEPS) + 1 or not last.exists() or BROKEN not in last.read_text():
            return [f"the writes were not all made: {(err or out)[-500:]}"], []
        faults = faults_in_requests(model.turns, is_installed=bool(command))
        if trial.agent == "claude-code" and (count := count_notices(out)) != (0 if command else 1):
            faults.append(f"the user was told {count} times to install skill-lsp")
        return faults, recorded(trial.agent, box, programs) if command and not faults else []


def faults_in_requests(turns: list[Json], *, is_installed: bool) -> list[str]:
    faults = []
    for step, before, after in zip(STEPS, turns, turns[1:], strict=False):
        old, new = "\n".join(strings(before)), "\n".join(strings(after))
        if step.is_broken and is_installed:
            if new.count(FINDING) != old.count(FINDING) + 1:
                faults.append(f"{step.name}: the next request does not hold the finding once")
        elif any(new.count(word) != old.count(word) for word in ("skill-lsp", "hook")):
            faults.append(f"{step.name}: the hook added to the next request")
    return faults


def count_notices(stream: str) -> int:
    """Headless, Claude Code logs the hooks' answers. In a terminal it shows each `systemMessage`."""
    rows = [row for row in map(json.loads, stream.splitlines()) if row.get("subtype") == "hook_response"]
    return sum(NOTICE in json.loads(row["stdout"] or "{}").get("systemMessage", "") for row in rows)


def recorded(agent: str, box: AgentSandbox, log: Path) -> list[Json]:
    events, answers = (box.portable((log / name).read_text()).splitlines() for name in ("events", "answers"))
    rows, files = [], dict[str, str]()
    for step, event, answer in zip(STEPS, events, answers, strict=True):
        files = files | {step.path: files[step.path].replace(step.old, step.new) if step.old else step.new}
        # It names the scratch folder in a form that `portable` does not know.
        fields = {key: value for key, value in json.loads(event).items() if key != "transcript_path"}
        said = {"event": fields, "answer": json.loads(answer or "null")}
        rows.append({"agent": agent, "step": step.name, "files": files} | said)
    return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agents", nargs="*", metavar="AGENT")
    parser.add_argument("--command", default="skill-lsp")
    parser.add_argument("--record", type=Path)
    args = parser.parse_args()
    trials = [trial for trial in TRIALS if trial.agent in args.agents or not args.agents]
    if not trials or (args.record and args.agents):
        parser.error("name agents that have a trial, and none with --record")
    observe.isolate(trials[0].agent)
    command = os.path.abspath(shutil.which(args.command) or args.command)
    rows, failed = [], False
    for trial in trials:
        for label, program in (("installed", command), ("missing", None)):
            faults, steps = run(trial, program)
            model = [option for option in trial.options if option.startswith("--model")]
            print(f"{' '.join([trial.agent, *model])}, {label}: {'; '.join(faults) or 'ok'}")
            rows, failed = rows + steps, failed or bool(faults)
    if args.record and not failed:
        args.record.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
