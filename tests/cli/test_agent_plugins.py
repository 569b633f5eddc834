"""The plugins in editors/ that run `skill-lsp hook`, with their commands run as an agent runs them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hook_events import RECORDED, event_in

from skill_lsp import __version__
from skill_lsp.targets.edit_hooks import EDIT_HOOKS

REPOSITORY = Path(__file__).parents[2]
EDITORS = REPOSITORY / "editors"
CONFIGS = {path.relative_to(EDITORS).parts[0]: path for path in EDITORS.glob("*/hooks/hooks.json")}
CONFIGS["cursor"] = EDITORS / "cursor/hooks.json"
# Cursor cannot be run offline, so no event of it is recorded.
WRITES = {row["agent"]: row for row in RECORDED if row["answer"] and row["agent"] in CONFIGS}
SHELLS = {"sh": ["-c"], "pwsh": ["-NoProfile", "-NonInteractive", "-Command"]}
COMMAND_KEYS = {"sh": ["bash", "command"], "pwsh": ["powershell", "commandWindows", "command"]}
INSTALLED = Path(sys.executable).parent


def group_of(agent, event_name=None):
    """The hook for an event, which by default is the one after a tool."""
    events = json.loads(CONFIGS[agent].read_bytes())["hooks"]
    (group,) = events[event_name or next(iter(events))]
    return group


@pytest.fixture(params=SHELLS)
def run(request, box):
    """Runs a hook after the agent has written a broken skill, with `folder` at the start of PATH."""
    shell = request.param
    program = shutil.which(shell) or pytest.skip(f"needs {shell}")
    others = [folder for folder in os.get_exec_path() if not shutil.which("skill-lsp", path=folder)]

    def run(agent, folder, event_name=None):
        group = group_of(agent, event_name)
        (handler,) = group.get("hooks", [group])
        command = next(handler[key] for key in COMMAND_KEYS[shell] if key in handler)
        if shell == "pwsh":
            # Claude Code does this, since PowerShell keeps the environment apart from its own variables.
            command = command.replace("${CLAUDE_", "${env:CLAUDE_")
        path = os.pathsep.join([str(folder), *others])
        box.write(WRITES[agent]["files"])
        done = subprocess.run(
            [program, *SHELLS[shell], command],
            input=event_in(box, WRITES[agent]).encode(),
            env=os.environ | {"PATH": path, "CLAUDE_PLUGIN_ROOT": str(EDITORS / agent)},
            capture_output=True,
            check=True,
        )
        return done.stdout.decode()

    return run


def put_program(folder, script):
    (folder / "skill-lsp").write_text(f"#!/bin/sh\n{script}\n", newline="\n")
    (folder / "skill-lsp").chmod(0o755)


def put_old_release(folder):
    put_program(folder, "echo 'invalid choice' >&2; exit 2")


@pytest.mark.parametrize("agent", WRITES)
def test_the_hook_answers_with_the_findings(run, agent):
    assert "warning[broken-link]" in str(json.loads(run(agent, INSTALLED)))


@pytest.mark.parametrize("agent", WRITES)
def test_a_missing_or_old_release_blocks_no_write(run, box, agent):
    assert run(agent, box.home) == ""
    put_old_release(box.home)
    assert run(agent, box.home) == ""


@pytest.mark.parametrize("hook", [*((agent, None) for agent in WRITES), ("claude-code", "SessionStart")])
def test_a_program_in_the_project_is_not_run(run, box, hook):
    put_program(box.project, f"echo ran > '{box.home}/ran'")
    run(hook[0], ".", hook[1])
    assert not box.path("~/ran").exists()


def test_claude_code_tells_the_user_of_a_missing_or_old_release(run, box):
    assert run("claude-code", INSTALLED, "SessionStart") == ""
    notice = run("claude-code", box.home, "SessionStart")
    assert "pipx install" in json.loads(notice)["systemMessage"]
    put_old_release(box.home)
    assert run("claude-code", box.home, "SessionStart") == notice


@pytest.mark.parametrize("agent", sorted(EDIT_HOOKS.keys() - {"opencode"}))
def test_each_config_matches_the_tools_that_write(agent):
    assert group_of(agent)["matcher"].strip("^($)").split("|") == list(EDIT_HOOKS[agent].tools)


def test_opencodes_plugin_has_the_tools_that_write():
    assert json.dumps(list(EDIT_HOOKS["opencode"].tools)) in (EDITORS / "opencode/skill-lsp.js").read_text()


def test_the_manifests_have_the_projects_version():
    manifests = [*EDITORS.glob("*/.*plugin/plugin.json"), EDITORS / "gemini/gemini-extension.json"]
    assert [json.loads(path.read_bytes())["version"] for path in manifests] == [__version__] * 4


def test_the_plugins_pass_our_own_check(box, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    marketplaces = [".claude-plugin", ".agents", ".github/plugin"]
    assert box.check("--allow-empty", *marketplaces, *(f"editors/{agent}" for agent in EDIT_HOOKS)) == []
