"""Times the real server as an editor would use it.

The folder's skills are copied, over and over under new names, into a library or an agent's root in a
scratch project.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, count, cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

_LIBRARY, _ROOT = "skills", ".claude/skills"
_LARGE_SKILL = 300_000
_STARTS = 7
# Diagnostics have settled when the server has answered this many requests, 2 ms apart, without sending any.
_QUIET = 500
_CAPABILITIES = {
    "textDocument": {"hover": {"contentFormat": ["markdown"]}},
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["rename"]}},
    "window": {"workDoneProgress": True},
}
_HEADER = "---\nname: probe\ndescription: Plans trip {}. Use when asked.\narguments: [port, day]\n\n---\n"
_OPENING = "Sail to $port on $day, in trip {}. Then $\n\n"


class TimingClient:
    """A minimal client, so that the times are the server's."""

    def __init__(self, project: Path, skills_dir: str, text: str) -> None:
        environment = os.environ | dict.fromkeys(("HOME", "USERPROFILE"), str(project.parent))
        command = [sys.executable, "-m", "skill_lsp", "serve"]
        self._server = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._ids = count(1)
        self.is_indexed = False
        self._last_diagnostics = 0.0
        self.uri = (project / skills_dir / "probe/SKILL.md").as_uri()
        self.request("initialize", {"rootUri": project.as_uri(), "capabilities": _CAPABILITIES})
        self._send(method="initialized", params={})
        opened = {"uri": self.uri, "languageId": "markdown", "version": 0, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": opened})
        self._await_diagnostics(0)

    def close(self) -> None:
        self._server.kill()
        self._server.communicate()

    def request(self, method: str, params: object) -> Any:
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        answer = next(m for m in self._messages() if m.get("id") == number and "method" not in m)
        if "error" in answer:
            raise RuntimeError(f"{method} failed: {answer['error']['message']}")
        return answer["result"]

    def ask_at(self, method: str, line: int, character: int, **more: object) -> None:
        where = {"textDocument": {"uri": self.uri}, "position": {"line": line, "character": character}}
        if not self.request(f"textDocument/{method}", where | more):
            raise RuntimeError(f"{method} gave nothing, so its time would mean nothing.")

    def edit(self, text: str) -> None:
        version = next(self._ids)
        change = {"textDocument": {"uri": self.uri, "version": version}, "contentChanges": [{"text": text}]}
        self._send(method="textDocument/didChange", params=change)
        self._await_diagnostics(version)

    def preview(self) -> None:
        self.request(
            "workspace/executeCommand", {"command": "skill-lsp.resolve", "arguments": [{"uri": self.uri}]}
        )

    def await_index(self) -> None:
        self.request("workspace/symbol", {"query": "probe"})

    def await_quiet(self) -> float:
        """Gives the time at which the last diagnostics came."""
        quiet = 0
        while quiet < _QUIET:
            before = self._last_diagnostics
            self.request("workspace/executeCommand", {"command": "skill-lsp.targets"})
            quiet = quiet + 1 if self._last_diagnostics == before else 0
            time.sleep(0.002)
        return self._last_diagnostics

    def seconds_to_settle(self, changed: Path) -> float:
        """From the report of a change on disk to the last diagnostics that it causes."""
        started = time.perf_counter()
        event = {"uri": changed.as_uri(), "type": 1 if changed.exists() else 3}
        self._send(method="workspace/didChangeWatchedFiles", params={"changes": [event]})
        if (settled := self.await_quiet()) < started:
            raise RuntimeError(f"No diagnostics came for {changed}, so its time would mean nothing.")
        return settled - started

    def peak_megabytes(self) -> float:
        """`getrusage` would count this process too, as it was when it started the server."""
        status = Path(f"/proc/{self._server.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def _await_diagnostics(self, version: int) -> None:
        reports = (m["params"] for m in self._messages() if m.get("method", "").endswith("Diagnostics"))
        next(report for report in reports if (report["uri"], report.get("version")) == (self.uri, version))

    def _send(self, **message: object) -> None:
        assert self._server.stdin is not None
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._server.stdin.flush()

    def _messages(self) -> Iterator[dict[str, Any]]:
        output = self._server.stdout
        assert output is not None
        for line in output:
            if line.startswith(b"Content-Length:"):
                length = int(line.partition(b":")[2])
            elif not line.strip():
                message = json.loads(output.read(length))
                if "id" in message and "method" in message:
                    self._send(id=message["id"], result=None)
                elif message.get("method") == "$/progress":
                    self.is_indexed |= message["params"]["value"]["kind"] == "end"
                elif message.get("method") == "textDocument/publishDiagnostics":
                    self._last_diagnostics = time.perf_counter()
                yield message
        raise RuntimeError("The server stopped.")


def measure_editor(folder: str | Path, skills: int = 5000, rounds: int = 100) -> dict[str, float]:
    """Each figure by its name, which ends in its unit. Skills come and go among five times as many."""
    texts = [path.read_bytes().decode(errors="replace") for path in sorted(Path(folder).rglob("SKILL.md"))]
    if not texts:
        raise ValueError(f"There is no SKILL.md in {folder}.")
    bodies = sorted((text.split("\n---", 1)[-1].lstrip("-") + "\n" for text in texts), key=len)
    usual = bodies[len(bodies) // 2]
    large = "".join(islice(cycle(bodies[len(bodies) // 2 :]), _LARGE_SKILL // len(usual) + 1))[:_LARGE_SKILL]
    figures = {}
    for place, skills_dir in ("a library", _LIBRARY), ("an agent's root", _ROOT):
        with _project(skills_dir, texts, skills, usual) as project:
            own = _start_up(project, skills_dir, usual) | _editing(
                project, skills_dir, (usual, large), rounds
            )
        with _project(skills_dir, texts, 5 * skills, usual) as project:
            own |= _coming_and_going(project, skills_dir, usual)
        figures |= {f"In {place}: {name}": figure for name, figure in own.items()}
    return figures


def _editing(project: Path, skills_dir: str, bodies: tuple[str, str], rounds: int) -> dict[str, float]:
    (usual, large), among = bodies, _among(project / skills_dir)
    with closing(TimingClient(project, skills_dir, _probe(usual))) as client:
        started = time.perf_counter()
        figures = _typing(client, usual, "while indexing", lambda done: done and client.is_indexed)
        client.await_index()
        figures["indexing while typing, s"] = time.perf_counter() - started
        figures |= _typing(client, usual, among, lambda done: done == rounds)
        figures |= _typing(client, large, "in a 300 KB skill", lambda done: done == rounds)
        client.edit(_probe(usual))
        renames = (_seconds(lambda: client.ask_at("rename", 1, 7, newName="probed")) for _ in range(5))
        figures[f"rename {among}, ms"] = 1000 * min(renames)
    with closing(TimingClient(project, skills_dir, _probe(usual))) as client:
        client.await_index()
        client.await_quiet()
        figures[f"first preview {among}, ms"] = 1000 * _seconds(client.preview)
    return figures


def _coming_and_going(project: Path, skills_dir: str, body: str) -> dict[str, float]:
    """The new skill takes the open one's name, so that both get diagnostics."""
    among, folder = _among(project / skills_dir), project / skills_dir / "newcomer"
    started = time.perf_counter()
    with closing(TimingClient(project, skills_dir, _probe(body))) as client:
        client.await_index()
        figures = {f"a full index {among}, s": time.perf_counter() - started}
        client.await_quiet()
        added, removed = [], []
        for _ in range(5):
            folder.mkdir()
            (folder / "SKILL.md").write_bytes(_probe("It differs.\n").encode())
            added.append(client.seconds_to_settle(folder))
            shutil.rmtree(folder)
            removed.append(client.seconds_to_settle(folder))
        figures[f"one skill added {among}, median ms"] = 1000 * median(added)
        figures[f"one skill removed {among}, median ms"] = 1000 * median(removed)
        figures[f"peak memory {among}, MB"] = client.peak_megabytes()
    return figures


def _among(skills_dir: Path) -> str:
    return f"among {len(os.listdir(skills_dir)):,} skills"


def _probe(body: str, header_edit: int = 0, body_edit: int = 0) -> str:
    return _HEADER.format(header_edit) + _OPENING.format(body_edit) + body


@contextmanager
def _project(skills_dir: str, texts: list[str], skills: int, body: str) -> Iterator[Path]:
    """A scratch one, whose skills are in the folder `skills_dir`. One of them is called `probe`."""
    named = (
        (f"skill-{number}", re.sub(r"(?m)^name:.*", f"name: skill-{number}", text, count=1))
        for number, text in enumerate(islice(cycle(texts), skills - 1))
    )
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve() / "project"
        (project / ".git").mkdir(parents=True)
        for name, text in chain(named, [("probe", _probe(body))]):
            (project / skills_dir / name).mkdir(parents=True)
            (project / skills_dir / name / "SKILL.md").write_bytes(text.encode())
        yield project


def _start_up(project: Path, skills_dir: str, body: str) -> dict[str, float]:
    def start(workspace: Path) -> float:
        started = time.perf_counter()
        with closing(TimingClient(workspace, skills_dir, _probe(body))):
            return time.perf_counter() - started

    def bare() -> object:
        return subprocess.run([sys.executable, "-c", "import pygls.lsp.server"], check=True)

    with _project(skills_dir, [], 1, body) as small:
        runs = [(_seconds(bare), start(small), start(project)) for _ in range(_STARTS)]
    floor, alone, crowded = map(min, zip(*runs, strict=True))
    return {
        "start to first diagnostics, ms": 1000 * alone,
        "start to first diagnostics, times the import of pygls": alone / floor,
        "start to first diagnostics in the large workspace, times the import of pygls": crowded / floor,
    }


def _typing(
    client: TimingClient, body: str, setting: str, is_enough: Callable[[int], object]
) -> dict[str, float]:
    """Edits go to the description and the body in turn, and each is followed by the other requests."""
    times: dict[str, list[float]] = {}
    for done in count():
        if is_enough(done):
            break
        text = _probe(body, (done + 1) // 2, done // 2)
        actions: dict[str, Callable[[], object]] = {
            "edit to diagnostics": partial(client.edit, text),
            "hover": partial(client.ask_at, "hover", 6, _OPENING.index("port")),
            "completion": partial(client.ask_at, "completion", *((4, 0) if done % 2 else (6, len(_OPENING)))),
            "preview": client.preview,
        }
        for name, action in actions.items():
            times.setdefault(name, []).append(_seconds(action))
        # A fast typist's gap between keys, in which the server may start work that delays the next.
        time.sleep(0.03 if done % 10 else 0.2)
    return {
        f"{name} {setting}, p95 ms": 1000 * sorted(all_)[len(all_) * 95 // 100]
        for name, all_ in times.items()
    }


def _seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def report(folder: str | Path) -> None:
    for name, figure in measure_editor(folder).items():
        print(f"{figure:8.2f}  {name}")
