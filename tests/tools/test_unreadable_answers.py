"""An observer that cannot read a program's answer fails, and never reports that there are no skills."""

import json
import os
import shlex
import subprocess
import sys

import install
import observe
import pinned
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the observers need Linux")

GEMINI_ROW = "{} [Enabled]\n  Description: Lists.\n  Location:    /skills/SKILL.md\n\n"
GEMINI_HEADING = "Discovered Agent Skills:\n\n"


@pytest.fixture
def observed(tmp_path):
    """Runs an observer's script on a stand-in for the program, which prints `out` whatever it is asked."""

    def run(script, agent, out, *arguments, err="", status=0):
        program = tmp_path / pinned.PROGRAMS[agent].relative_to(pinned.INSTALL)
        program.parent.mkdir(parents=True, exist_ok=True)
        # The Codex observer writes its questions to a server that must still be there.
        waiting = '[ "$1" = app-server ] && read -r question'
        printing = f"printf %s {shlex.quote(out)}; printf %s {shlex.quote(err)} >&2"
        program.write_text(f"#!/bin/sh\n{waiting}\n{printing}\nexit {status}\n")
        program.chmod(0o755)
        (project := tmp_path / "project").mkdir(exist_ok=True)
        (project / "README.md").touch()
        variables = os.environ | {"SKILL_AGENTS_DIR": str(tmp_path), "SKILL_AGENTS_ISOLATED": "1"}
        command = [sys.executable, script.__file__, agent, str(project), *arguments]
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)

    return run


def assert_refused(done, agent):
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith(f"The answer of {agent} cannot be read: ")


def claude_code_menu(*commands):
    return json.dumps({"type": "control_response", "response": {"response": {"commands": commands}}})


@pytest.mark.parametrize("out", ["", "Here is something new.\n", "{}\n"])
@pytest.mark.parametrize("agent", observe.AGENTS)
def test_no_observer_takes_a_strange_answer(observed, agent, out):
    assert_refused(observed(observe, agent, out), agent)


@pytest.mark.parametrize("out", ["", "Here is something new.\n"])
@pytest.mark.parametrize("agent", install.INSTALLERS)
def test_a_strange_answer_to_installing_is_not_taken_for_a_refusal(observed, agent, out):
    assert_refused(observed(install, agent, out), agent)


def test_a_real_refusal_to_install_is_recorded(observed):
    done = observed(install, "codex", "", err="Error: no such plugin", status=1)
    assert json.loads(done.stdout) == {"skills": [], "errors": ["no such plugin"]}


@pytest.mark.parametrize("marks", [{}, {"source": "projectSettings"}])
def test_claude_code_must_say_where_each_command_is_from(observed, marks):
    command = {"name": "tides", "description": "Lists. (project)", "argumentHint": ""}
    assert_refused(observed(observe, "claude-code", claude_code_menu(command | marks)), "claude-code")
    menu = claude_code_menu(command | {"source": "project"}, command | {"builtin": True})
    assert len(json.loads(observed(observe, "claude-code", menu).stdout)["skills"]) == 1


def test_a_message_that_claude_code_never_handles_is_not_a_call_that_sends_nothing(observed):
    assert_refused(observed(observe, "claude-code", claude_code_menu(), "--send=/tides"), "claude-code")


def test_gemini_must_be_read_to_the_last_row(observed):
    whole = GEMINI_HEADING + GEMINI_ROW.format("ebb") + GEMINI_ROW.format("flow")
    assert len(json.loads(observed(observe, "gemini", whole).stdout)["skills"]) == 2
    assert json.loads(observed(observe, "gemini", "No skills discovered.\n").stdout)["skills"] == []
    assert_refused(observed(observe, "gemini", whole.replace("[Enabled]", "[New]", 1)), "gemini")


def test_pi_must_give_a_known_source(observed):
    answer = json.dumps({"id": "1", "data": {"commands": [{"name": "skill:tides", "source": "skills"}]}})
    assert_refused(observed(observe, "pi", answer), "pi")
