"""Installs the pinned releases of the real programs.

Those in package.json run on the system's Node. Those in newer/ need Node 24 or are not on npm, so they get
an environment of their own, which micromamba makes from conda-forge.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

PINS = Path(__file__).resolve().with_name("package.json")
NEWER_PINS = PINS.with_name("newer") / "package.json"
CONDA_PINS = NEWER_PINS.with_name("conda.txt")
INSTALL = Path(os.environ.get("SKILL_AGENTS_DIR", Path.home() / ".cache/skill-agents"))
NEWER = INSTALL / "newer"
CONDA = NEWER / "conda"
ARCH = "arm64" if platform.machine() == "aarch64" else "x64"
PROGRAMS = {
    "claude-code": INSTALL / f"node_modules/@anthropic-ai/claude-code-linux-{ARCH}/claude",
    "codex": INSTALL / "node_modules/.bin/codex",
    "gemini": INSTALL / "node_modules/.bin/gemini",
    "opencode": INSTALL / f"node_modules/opencode-linux-{ARCH}/bin/opencode",
    "copilot": INSTALL / "node_modules/.bin/copilot",
    "pi": NEWER / "node_modules/.bin/pi",
    "openclaw": NEWER / "node_modules/.bin/openclaw",
    "skills-cli": NEWER / "node_modules/.bin/skills",
    "gh-skill": CONDA / "bin/gh",
}
PACKAGES = {
    "claude-code": "@anthropic-ai/claude-code",
    "codex": "@openai/codex",
    "gemini": "@google/gemini-cli",
    "opencode": "opencode-ai",
    "copilot": "@github/copilot",
    "pi": "@earendil-works/pi-coding-agent",
    "openclaw": "openclaw",
    "skills-cli": "skills",
    "gh-skill": "gh",
}
_VERSION = r"[0-9][\w.+-]*"


def search_path(agent: str) -> str:
    """The `PATH` on which the program finds the Node that it needs."""
    own = [str(CONDA / "bin")] if PROGRAMS[agent].is_relative_to(NEWER) else []
    return os.pathsep.join([*own, os.environ["PATH"]])


def install(agent: str) -> None:
    path = search_path(agent)
    if not PROGRAMS[agent].is_relative_to(NEWER):
        _install_npm(PINS, INSTALL, path)
        return
    stamp = NEWER / "installed.txt"
    if not _is_current(stamp, CONDA_PINS):
        options = ["--yes", "--quiet", f"--prefix={CONDA}", "--channel=conda-forge", f"--file={CONDA_PINS}"]
        subprocess.run(["micromamba", "create", *options], stdout=sys.stderr, check=True)
        shutil.copyfile(CONDA_PINS, stamp)
    _install_npm(NEWER_PINS, NEWER, path)


def release(agent: str) -> str:
    _, match = _pin_of(agent)
    return match[1]


def pin_latest(agent: str) -> None:
    path, match = _pin_of(agent)
    if path == CONDA_PINS:
        found = _output("micromamba", "search", "--json", "--channel=conda-forge", PACKAGES[agent])
        # The newest comes first.
        latest = json.loads(found)["result"]["pkgs"][0]["version"]
    else:
        latest = _output("npm", "view", PACKAGES[agent], "version").strip()
    if not re.fullmatch(_VERSION, latest):
        sys.exit(
            f"The newest release of {PACKAGES[agent]} was given as {latest!r:.100}, which is no version."
        )
    path.write_text(match.string[: match.start(1)] + latest + match.string[match.end(1) :])


def _pin_of(agent: str) -> tuple[Path, re.Match[str]]:
    """The file that pins the agent, and a match in its text whose group is the version."""
    package = re.escape(PACKAGES[agent])
    for path in PINS, NEWER_PINS, CONDA_PINS:
        if match := re.search(rf'(?m)(?:"{package}": "|^{package}=)({_VERSION})', path.read_text()):
            return path, match
    sys.exit(f"No exact release of {PACKAGES[agent]} is pinned.")


def _output(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def _install_npm(pins: Path, folder: Path, path: str) -> None:
    stamp = folder / "installed.json"
    if _is_current(stamp, pins):
        return
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(pins, folder / "package.json")
    command = ["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts"]
    subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, stdout=sys.stderr, check=True)
    shutil.copyfile(pins, stamp)


def _is_current(stamp: Path, pins: Path) -> bool:
    return stamp.exists() and stamp.read_text() == pins.read_text()
