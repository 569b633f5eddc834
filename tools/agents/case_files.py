"""The format of recorded cases, and how one is laid out on disk.

A case is one JSON line: {"name", "files": {path: text | {"symlink": target}}, "send": [message],
"agents": [name], "observed": {agent: report}}. In a path, {root} is the agent's own skills folder and
"~/" is the home folder. Text is written as UTF-8; lone surrogates stand for undecodable bytes.

A case may instead hold "expect": {target: {"level", "file", "line"}}, which is what `check` must say:
"error", "flagged" (a warning or an error) or "silent" (neither, anywhere). A null file or line is any.
"""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOTS = {
    "claude-code": ".claude/skills",
    "codex": ".agents/skills",
    "gemini": ".gemini/skills",
    "opencode": ".opencode/skills",
    "copilot": ".github/skills",
}
Case = dict[str, Any]


def load(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def save(path: Path, cases: Iterable[Case]) -> None:
    path.write_text("".join(json.dumps(case) + "\n" for case in cases))


def agents_of(case: Case) -> list[str]:
    return list(case.get("expect") or case.get("agents", ROOTS))


@contextmanager
def laid_out(case: Case, agent: str) -> Iterator[tuple[Path, Path]]:
    """Write the case to disk; yield its project and home folders."""
    with tempfile.TemporaryDirectory() as scratch:
        project, home = Path(scratch).resolve() / "project", Path(scratch).resolve() / "home"
        (project / ".git").mkdir(parents=True)
        home.mkdir()
        for name, content in case["files"].items():
            name = name.replace("{root}", ROOTS.get(agent, ""))
            path = home / name[2:] if name.startswith("~/") else project / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, dict):
                path.symlink_to(content["symlink"])
            else:
                path.write_bytes(content.encode(errors="surrogateescape"))
        yield project, home
