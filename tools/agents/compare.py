"""Compare skill-lsp's answers with a case.

Prompts must match exactly; descriptions up to white space and the escaping of angle brackets.
"""

import json
import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import wire_records
from case_files import MAY_SHIP, SHIPS, Case, laid_out

Runner = Callable[[list[str], Path, dict[str, str]], str]
"""Runs skill-lsp with these arguments, working directory and whole environment; returns its stdout."""
Ask = Callable[..., Any]

AGENT_SETTINGS = (
    "XDG_",
    "ANTHROPIC_",
    "CODEX_",
    "CLAUDE_",
    "COPILOT_",
    "GEMINI_",
    "OPENCODE_",
    "PI_",
    "OPENCLAW_",
)


class Listed(NamedTuple):
    name: str
    description: str


def subprocess_runner(*command: str) -> Runner:
    def run(args: list[str], cwd: Path, env: dict[str, str]) -> str:
        done = subprocess.run([*command, *args], cwd=cwd, env=env, capture_output=True, timeout=120)
        if not done.stdout:
            raise ValueError(f"exit status {done.returncode}: {done.stderr.decode(errors='replace')[-400:]}")
        return done.stdout.decode()

    return run


def _neutral_environment() -> dict[str, str]:
    return {key: value for key, value in os.environ.items() if not key.startswith(AGENT_SETTINGS)}


@contextmanager
def asking(case: Case, agent: str, run: Runner) -> Iterator[Ask]:
    """Lay the case out; yield a function that runs a command there and parses its JSON."""
    with laid_out(case, agent) as (project, home):
        env = _neutral_environment() | {"HOME": str(home), "USERPROFILE": str(home)}

        def ask(*args: str) -> Any:
            out = run([*args, "--target", agent, "--format", "json"], project, env)
            return json.loads(out.replace(project.as_posix(), "{project}").replace(home.as_posix(), "{home}"))

        yield ask


def listed(name: str, description: str | None) -> Listed:
    return Listed(name, " ".join((description or "").replace("&lt;", "<").replace("&gt;", ">").split()))


def predicted(ask: Ask, agent: str) -> list[tuple[Listed, str]]:
    """What skill-lsp expects the agent to list, each with its path."""
    active = [s for s in ask("list", "--project", ".")["skills"] if s["status"] == "active"]
    if agent == "claude-code":  # Its record is the slash menu.
        return [(listed(s["command"][1:], s["description"]), s["path"]) for s in active if s["command"]]
    if agent == "gh-skill":  # Its record has paths, and no descriptions.
        return [(listed(s["name"], s["path"]), s["path"]) for s in active]
    return [(listed(s["name"], s["description"]), s["path"]) for s in active]


def recorded(observed: Case) -> list[tuple[Listed, str | None]]:
    return [
        (listed(s["name"], s["path"] if s["description"] is None else s["description"]), s["path"])
        for s in observed["skills"]
    ]


def against_record(observed: Case, ask: Ask, agent: str) -> list[str]:
    ours = Counter(skill for skill, _ in predicted(ask, agent))
    theirs = Counter(skill for skill, _ in recorded(observed))
    pairs: list[tuple[str, Any, Any]] = [("list", sorted(ours - theirs), sorted(theirs - ours))]
    for message, prompt in observed.get("prompts", {}).items():
        invoked = [s["prompt"] for s in ask("run", message, "--project", ".")["skills"]]
        pairs.append((message, invoked[0] if invoked else None, prompt))
    return [mismatch(what, got, want) for what, got, want in pairs if got != want]


def mismatch(what: str, got: object, want: object) -> str:
    return f"{what}: got {got!r:.400}, the agent gave {want!r:.400}"


def against_expectation(expect: Case, ask: Ask) -> list[str]:
    levels = ["error"] if expect["level"] == "error" else ["error", "warning"]
    found = [f for f in ask("check", ".")["findings"] if f["severity"] in levels]
    if expect["level"] == "silent":
        return [f"expected silence, got {f['rule']}: {f['message']}" for f in found]
    in_file = [f for f in found if expect["file"] in (None, f["path"])]
    if any(expect["line"] is None or f["line"] <= expect["line"] <= f["end_line"] for f in in_file):
        return []
    return [f"expected {expect}, got {[(f['path'], f['line'], f['rule']) for f in found]}"]


def against_installation(case: Case, agent: str, ask: Ask) -> list[str]:
    """`check` needs an error exactly where the agent gives one, or loses what was meant to ship.

    Where it only leaves out something optional, a warning will do.
    """
    observed = case["observed"][agent]
    arrived = {*observed.get("hooks", ()), *(skill["description"] for skill in observed["skills"])}
    lost = set(re.findall(rf"(?:{SHIPS}|{MAY_SHIP})-[a-z]+-[0-9]+", json.dumps(case["files"]))) - arrived
    is_broken = observed["errors"] or any(mark.startswith(SHIPS) for mark in lost)
    findings = [f for f in ask("check", ".")["findings"] if f["severity"] != "info"]
    errors = [finding["message"] for finding in findings if finding["severity"] == "error"]
    if (is_broken and not errors) or (lost and not findings) or (errors and not is_broken and not lost):
        return [mismatch("check", errors or findings, observed["errors"] or sorted(lost))]
    return []


def against_permission(case: Case) -> list[str]:
    """To say that it does not know is not wrong."""
    # This one kind of case needs skill-lsp's own environment.
    from shell_cases import predictions

    ((_, permitted, _),) = predictions([case])
    return (
        []
        if permitted in (None, case["permitted"])
        else [mismatch("permitted", permitted, case["permitted"])]
    )


def differences(case: Case, agent: str, run: Runner) -> list[str]:
    """One line for each way in which skill-lsp differs from the case."""
    if "command" in case:
        return against_permission(case)
    if "message" in case:
        return wire_records.differences(case, agent, run, _neutral_environment())
    with asking(case, agent, run) as ask:
        if "expect" in case:
            return against_expectation(case["expect"][agent], ask)
        listing = against_record(case["observed"][agent], ask, agent)
        return listing + against_installation(case, agent, ask) if "install" in case else listing


def skill_texts(case: Case) -> dict[str, str]:
    """The case's SKILL.md files, by the name of their folder."""
    files = {PurePath(path): text for path, text in case["files"].items() if isinstance(text, str)}
    return {path.parent.name: text for path, text in files.items() if path.name == "SKILL.md"}


def differences_by_skill(case: Case, agent: str, run: Runner) -> list[str]:
    """One entry for each skill that skill-lsp gets wrong, in a case whose folder names are unique."""
    with asking(case, agent, run) as ask:
        prediction = predicted(ask, agent)
    texts = skill_texts(case)
    ours, theirs = defaultdict[str, list[Listed]](list), defaultdict[str, list[Listed]](list)
    for skill, path in prediction:
        ours[PurePath(path).parent.name].append(skill)
    folder_by_name = {skill.name: folder for folder, skills in ours.items() for skill in skills}
    for skill, known_path in recorded(case["observed"][agent]):
        # Where the record has no paths, skills are traced by name.
        named = folder_by_name.get(skill.name) or next((f for f in texts if f in skill.name), skill.name)
        theirs[PurePath(known_path).parent.name if known_path else named].append(skill)
    return [
        mismatch(f"{folder} {texts.get(folder)!r:.700}\n  list", ours[folder], theirs[folder])
        for folder in sorted(ours.keys() | theirs.keys())
        if sorted(ours[folder]) != sorted(theirs[folder])
    ]
