#!/usr/bin/env python3
"""Publish a marketplace, plugin or extension, install it in a real agent, and print what loads.

    install.py AGENT FOLDER [PLUGIN]...

The folder is committed to a scratch repository, which the agent clones as it would a published one. Git
rewrites the address to a local path, and the network namespace has only loopback. Without names, every
plugin that the marketplace keeps in its own repository is installed. A plugin with no marketplace gets one.

Prints JSON: the skills that the agent then has, and the errors that it gave. Claude Code is started, and so
runs the plugins' `SessionStart` hooks and MCP servers, unless --no-start is given: use that for others' work.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import observe
import pinned
from answers import UnreadableAnswer, exiting_if_unreadable
from observe import AgentSandbox, Report

URL = "https://127.0.0.1/harbour/quay.git"
MARKETPLACES = {
    "claude-code": (".claude-plugin/marketplace.json",),
    "codex": (".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json"),
    "copilot": (
        "marketplace.json",
        ".plugin/marketplace.json",
        ".github/plugin/marketplace.json",
        ".claude-plugin/marketplace.json",
    ),
    "gemini": (),
}
# A hook in a case adds a line to this file in the home folder, to show that it ran.
HOOK_LOG = "hooks-that-ran"


def claude_code(box: AgentSandbox, names: list[str], starts: bool) -> Report:
    box.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"

    def result(*arguments: str) -> Report:
        return dict(json.loads(box.run("plugin", *arguments)[0].splitlines()[-1]))

    added = result("marketplace", "add", "--json", URL)
    if added["outcome"] != "ok":
        return {"skills": [], "errors": [added["message"]]}
    results = [result("install", "--json", "--", f"{name}@{added['marketplace']}") for name in names]
    errors = [one["message"] for one in results if one["outcome"] != "ok"]
    plugins = json.loads(box.run("plugin", "list", "--json")[0])
    errors += [error for plugin in plugins for error in plugin.get("errors", ())]
    if not starts:
        return {"skills": [], "errors": errors}
    skills = [
        observe.skill(command["name"], re.sub(r"^\(.*?\) ", "", command["description"]), None)
        for command in _claude_commands(box)
        if not command.get("builtin") and not command["name"].startswith("cc-plugin-")
    ]
    log = box.home / HOOK_LOG
    hooks = sorted(set(log.read_text().split())) if log.exists() else []
    return {"skills": skills, "errors": errors, "hooks": hooks}


def _claude_commands(box: AgentSandbox) -> list[Report]:
    model = observe.MockModel()
    hello = {"type": "control_request", "request_id": "1", "request": {"subtype": "initialize"}}
    stream = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
    out, _ = box.run("-p", *stream, stdin=json.dumps(hello) + "\n", **observe.claude_code_variables(model))
    model.shutdown()
    answer = next(line for line in map(json.loads, out.splitlines()) if line["type"] == "control_response")
    return list(answer["response"]["response"]["commands"])


def codex(box: AgentSandbox, names: list[str], _: bool) -> Report:
    out, err = box.run("plugin", "marketplace", "add", URL)
    added = re.match("Added marketplace `(.*)` from", out)
    if added is None:
        return {"skills": [], "errors": [_refusal(box, _last_error(err))]}
    results = (box.run("plugin", "add", "--json", "--marketplace", added[1], "--", name) for name in names)
    errors = [_refusal(box, _last_error(err)) for out, err in results if not out.strip()]
    report = observe.codex(box, [])
    # Codex makes these from command files as it installs, so they are not among the published files.
    report["skills"] = [
        skill for skill in report["skills"] if "/migrated-command-skills/" not in skill["path"]
    ]
    return _with_errors(report, errors)


def _refusal(box: AgentSandbox, said: str) -> str:
    """The words of success are missing from the last answer. That is a refusal only if the program failed.

    Call this before the program is run again.
    """
    if box.last_status == 0 or not said.strip():
        raise UnreadableAnswer(said)
    return said.strip()


def _last_error(stderr: str) -> str:
    return " ".join(stderr.rpartition("Error: ")[2].split())


def prepare_copilot(box: AgentSandbox) -> None:
    """The program unpacks itself into its cache, which is too large to make again for each case."""
    unpacked = pinned.INSTALL / "copilot-unpacked"
    unpacked.mkdir(exist_ok=True)
    (box.home / ".cache/copilot").mkdir(parents=True)
    (box.home / ".cache/copilot/pkg").symlink_to(unpacked)
    box.env["COPILOT_OFFLINE"] = "true"


def copilot(box: AgentSandbox, names: list[str], _: bool) -> Report:
    prepare_copilot(box)
    out, err = box.run("--no-auto-update", "plugin", "marketplace", "add", URL)
    added = re.match('Marketplace "(.*)" added', out)
    if added is None:
        return {"skills": [], "errors": [_refusal(box, err or out)]}
    results = (box.run("--no-auto-update", "plugin", "install", f"{name}@{added[1]}") for name in names)
    errors = [_refusal(box, err or out) for out, err in results if "installed successfully" not in out]
    return _with_errors(observe.copilot(box, []), errors)


def gemini(box: AgentSandbox, _: list[str], __: bool) -> Report:
    box.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    said = "".join(box.run("extensions", "install", "--consent", "--skip-settings", URL))
    if "installed successfully" not in said:
        return {"skills": [], "errors": [_refusal(box, said).rpartition("it may perform.\n")[2]]}
    return _with_errors(observe.gemini(box, []), [])


def _with_errors(report: Report, errors: list[str]) -> Report:
    return {"skills": report["skills"], "errors": [*errors, *report["errors"]]}


INSTALLERS: dict[str, Callable[[AgentSandbox, list[str], bool], Report]] = {
    "claude-code": claude_code,
    "codex": codex,
    "copilot": copilot,
    "gemini": gemini,
}


def local_plugins(marketplace: Path) -> list[str]:
    """The names of the entries whose files are in the marketplace's own repository."""

    def is_local(source: Any) -> bool:
        return not isinstance(source, dict) or source.get("source") == "local"

    entries = json.loads(marketplace.read_bytes())["plugins"]
    return [entry["name"] for entry in entries if is_local(entry.get("source"))]


def add_marketplace(path: Path, name: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    entry = {"name": name, "source": "./"}
    path.write_text(json.dumps({"name": "quay", "owner": {"name": "Harbour Office"}, "plugins": [entry]}))


def install(agent: str, folder: Path, names: list[str], *, starts: bool = True) -> Report:
    with tempfile.TemporaryDirectory() as scratch:
        box = AgentSandbox(agent, Path(scratch).resolve())
        box.env["TMPDIR"] = scratch
        published = Path(scratch, "published")
        shutil.copytree(folder, published, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        if paths := [published / path for path in MARKETPLACES[agent]]:
            marketplace = next(filter(os.path.lexists, paths), None)
            if marketplace is None:
                add_marketplace(marketplace := paths[0], names[0] if names else "harbour")
            names = names or local_plugins(marketplace)
        box.project.mkdir()
        box.home.mkdir()
        for command in (
            ["config", "--global", f"url.{published.as_uri()}.insteadOf", URL],
            ["init", "-q"],
            ["add", "--all", "--force"],
            ["-c", "user.name=Harbour Office", "-c", "user.email=office@example.com", "commit", "-qmPublish"],
        ):
            subprocess.run(["git", *command], cwd=published, env=box.env, check=True, capture_output=True)
        with exiting_if_unreadable(agent):
            report = INSTALLERS[agent](box, names, starts)
        report["skills"] = sorted((s | {"path": None} for s in report["skills"]), key=lambda s: s["name"])
        portable: Report = json.loads(box.portable(json.dumps(report)).replace(scratch, "{scratch}"))
        return portable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("agent", choices=INSTALLERS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("plugins", nargs="*")
    parser.add_argument("--no-start", action="store_true")
    args = parser.parse_args()
    observe.isolate(args.agent)
    json.dump(install(args.agent, args.folder, args.plugins, starts=not args.no_start), sys.stdout, indent=1)


if __name__ == "__main__":
    main()
