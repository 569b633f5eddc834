"""The format of recorded cases, and how one is laid out on disk.

A case is one JSON line: {"name", "files": {path: text | {"symlink": target}}, "send": [message],
"agents": [name], "observed": {agent: report}}. In a path, {root} is the agent's own skills folder and
"~/" is the home folder. Text is written as UTF-8; lone surrogates stand for undecodable bytes.

A case may instead hold "expect": {target: {"level", "file", "line"}}, which is what `check` must say:
"error", "flagged" (a warning or an error) or "silent" (neither, anywhere). A null file or line is any.

In a case with "install": [plugin], the project is published, and the record is of installing those plugins.
A case with a "command" is described in shell_observer.py.
"""

import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

ROOTS = {
    "claude-code": ".claude/skills",
    "codex": ".agents/skills",
    "gemini": ".gemini/skills",
    "opencode": ".opencode/skills",
    "copilot": ".github/skills",
    "pi": ".pi/skills",
    "openclaw": "skills",
    "skills-cli": "skills",
    "gh-skill": "skills",
}
# Those that a case is for if it names none.
USUAL_AGENTS = ("claude-code", "codex", "gemini", "opencode", "copilot")
# Settings for a batch of skills. OpenClaw would otherwise stop at 200, and leave the rest untested.
_NO_LIMITS = {"skills": {"limits": {"maxCandidatesPerRoot": 1000, "maxSkillsLoadedPerSource": 1000}}}
BATCH_SETTINGS = {"~/.openclaw/openclaw.json": json.dumps(_NO_LIMITS)}
# In a case that is installed, these start the description of what is meant to load, and of what could be
# left out on purpose. A hook writes a word that starts with one of them.
SHIPS, MAY_SHIP = "Ships", "Optional"
_NOT_ON_WINDOWS = r'[<>:"|?*\\\x00-\x1f]|[^./][ .](?:/|$)|/(?i:con|prn|aux|nul|com\d|lpt\d)[./]'
Case = dict[str, Any]


class Unsupported(Exception):
    """This system cannot hold the files."""


def load(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def save(path: Path, cases: Iterable[Case]) -> None:
    path.write_text("".join(json.dumps(case) + "\n" for case in cases))


def name_of(case: Case) -> str:
    return json.dumps(case["command"]) if "command" in case else str(case["name"])


def agents_of(case: Case) -> list[str]:
    if "command" in case:
        return ["claude-code"]
    return list(case.get("expect") or case.get("agents", USUAL_AGENTS))


@contextmanager
def laid_out(case: Case, agent: str) -> Iterator[tuple[Path, Path]]:
    """Write the case to disk; yield its project and home folders."""
    with tempfile.TemporaryDirectory() as scratch:
        project, home = Path(scratch).resolve() / "project", Path(scratch).resolve() / "home"
        (project / ".git").mkdir(parents=True)
        home.mkdir()
        files = []
        for name, content in case["files"].items():
            name = name.replace("{root}", ROOTS.get(agent, ""))
            files.append((home / name[2:] if name.startswith("~/") else project / name, content))
        if sys.platform == "win32" and any(re.search(_NOT_ON_WINDOWS, name) for name in case["files"]):
            raise Unsupported("needs names that Windows forbids")
        write_files(files)
        _require_exact_names([path for path, _ in files], project.parent)
        yield project, home


def write_files(files: Iterable[tuple[Path, Any]]) -> None:
    """Links come last, since Windows must know whether each leads to a folder."""
    for path, content in sorted(files, key=lambda item: isinstance(item[1], dict)):
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            _link(path, content["symlink"])
        else:
            path.write_bytes(content.encode(errors="surrogateescape"))


def _link(path: Path, target: str) -> None:
    if sys.platform != "win32":
        path.symlink_to(target)
        return
    # Windows needs a privilege, and Wine makes no link but reports success.
    with suppress(OSError):
        path.symlink_to(target.replace("/", os.sep))
    if not path.is_symlink():
        raise Unsupported("needs symbolic links")


def _require_exact_names(paths: Iterable[Path], top: Path) -> None:
    steps = [step for path in paths for step in (path, *path.parents) if top in step.parents]
    listed = {folder: set(os.listdir(folder)) for folder in {step.parent for step in steps}}
    if any(step.name not in listed[step.parent] for step in steps):
        raise Unsupported("needs a disk that tells names apart by case and by the form of their accents")
