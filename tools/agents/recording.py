"""Asks the real programs about cases, and keeps their answers. Where that fails, the old record stays."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import Executor
from pathlib import Path

import controls
import install
import observe
import wire
from case_files import Case, laid_out, load, name_of, save
from drift import Outcome

Job = tuple[Case, str]
Compare = Callable[[Case, str], list[str]]
"""Gives the ways in which skill-lsp differs from an agent's record."""

_SHELL_CASES = Path(__file__).with_name("shell_cases.py")


class ObserverFailed(Exception):
    pass


def _output(script: str | Path, *arguments: str, stdin: str = "") -> str:
    command = [sys.executable, str(script), *arguments]
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise ObserverFailed(done.stderr.strip().rpartition("\n")[2] or f"Exit status {done.returncode}")
    return done.stdout


def ask(case: Case, agent: str) -> Case:
    if "message" in case:
        return dict(json.loads(_output(wire.__file__, agent, stdin=json.dumps(case))))
    with laid_out(case, agent) as (project, home):
        if "install" in case:
            return dict(json.loads(_output(install.__file__, agent, str(project), "--", *case["install"])))
        sends = [f"--send={message}" for message in case.get("send", [])]
        return dict(json.loads(_output(observe.__file__, agent, str(project), f"--home={home}", *sends)))


def _control_failure(control: Case, agent: str) -> str | None:
    try:
        answer = ask(control, agent)
    except ObserverFailed as error:
        return str(error)
    if controls.is_right(answer):
        return None
    return f"The observer misses a plain skill ({control['name']}), and gives {json.dumps(answer):.500}"


class Recorder:
    def __init__(self, pool: Executor, compare: Compare) -> None:
        self._pool = pool
        self._compare = compare
        # By agent and control.
        self._control_failures: dict[tuple[str, str], str | None] = {}

    def record(self, path: Path, jobs: list[Job]) -> list[Outcome]:
        """Put the answers in the jobs' cases, which are from the file at `path`."""
        commands = [case for case, _ in jobs if "command" in case]
        projects = [(case, agent) for case, agent in jobs if "command" not in case]
        failures = [self._try_control(*job) for job in projects]
        outcomes = self._pool.map(lambda job, failure: self._record(path, *job, failure), projects, failures)
        return [*outcomes, *self._record_commands(path, commands)]

    def _try_control(self, case: Case, agent: str) -> str | None:
        control = controls.control_for(case, agent)
        key = agent, control["name"]
        if key not in self._control_failures:
            self._control_failures[key] = _control_failure(control, agent)
        return self._control_failures[key]

    def _record(self, path: Path, case: Case, agent: str, control_failure: str | None) -> Outcome:
        outcome = Outcome(agent, f"{path.name} {name_of(case)}", case.get("observed", {}).get(agent), None)
        if control_failure:
            return outcome._replace(failure=control_failure)
        try:
            answer = ask(case, agent)
        except ObserverFailed as error:
            return outcome._replace(failure=str(error))
        case.setdefault("observed", {})[agent] = answer
        return self._compared(outcome._replace(after=answer), case)

    def _record_commands(self, path: Path, cases: list[Case]) -> list[Outcome]:
        """Inline commands are asked about in batches, and their observer has its own control."""
        if not cases:
            return []
        outcomes = [
            Outcome("claude-code", f"{path.name} {name_of(case)}", _verdict(case), None) for case in cases
        ]
        with tempfile.TemporaryDirectory() as scratch:
            save(batch := Path(scratch, "commands.jsonl"), cases)
            try:
                _output(_SHELL_CASES, "record", str(batch))
            except ObserverFailed as error:
                return [outcome._replace(failure=str(error)) for outcome in outcomes]
            for case, answered in zip(cases, load(batch), strict=True):
                case.update(answered)
        pairs = zip(outcomes, cases, strict=True)
        return [self._compared(outcome._replace(after=_verdict(case)), case) for outcome, case in pairs]

    def _compared(self, outcome: Outcome, case: Case) -> Outcome:
        if not outcome.has_changed:
            return outcome
        return outcome._replace(disagreements=tuple(self._compare(case, outcome.agent)))


def _verdict(case: Case) -> Case | None:
    return {"permitted": case["permitted"]} if "permitted" in case else None


def has_record(case: Case, agent: str) -> bool:
    return "permitted" in case or agent in case.get("observed", {})
