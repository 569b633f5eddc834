"""Checks the skills whose files an agent has just written. The agent's hook runs this, with its event on
standard input, and hands the answer to the model."""

import argparse
import os
import sys
from contextlib import chdir

from skill_lsp.cli.startup import import_yaml
from skill_lsp.cli.terminal import as_json, print_error
from skill_lsp.files.paths import all_on_disk, joined, lineage, parent
from skill_lsp.targets.discovery.roots import SKILL_FILE, SKILL_SUFFIXES
from skill_lsp.targets.edit_hooks import EDIT_HOOKS

# Outside a skill's folder, only these can be a skill, a command or a manifest.
_STANDALONE_SUFFIXES = (*SKILL_SUFFIXES, ".yaml", ".yml", ".json")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help=", ".join(EDIT_HOOKS))


def run(options: argparse.Namespace) -> int:
    """The status is never 2, which agents take as a reason to block."""
    hook = EDIT_HOOKS.get(options.agent)
    if hook is None:
        print_error(f"`{options.agent}` has no hook. The agents with one are {', '.join(EDIT_HOOKS)}.")
        return 1
    try:
        edits = hook.read(sys.stdin.buffer.read())
    except ValueError as error:
        print_error(f"The input is not an event of {options.agent} about a tool: {error}.")
        return 1
    if edits is None:
        return 0
    paths = [joined(edits.folder, path, may_be_remote=True) for path in edits.paths]
    if not any(map(may_be_checked, paths)):
        return 0
    try:
        with chdir(edits.folder):
            text = _check(all_on_disk(paths))
    except Exception as error:
        print_error(f"The files could not be checked: {error!r}.")
        return 1
    if text:
        print(as_json(hook.answer(text), indent=None))
    return 0


def _check(written: list[str]) -> str | None:
    import_yaml()
    from skill_lsp.cli.written_skills import skills_changed_by, workspace_for

    workspace = workspace_for(written)
    skills = skills_changed_by(written, workspace)
    if not skills:
        return None
    from skill_lsp.cli.agent_feedback import feedback_on

    return feedback_on(workspace, skills, written)


def may_be_checked(path: str) -> bool:
    """A quick test, which saves loading the targets and rules for most of what an agent writes."""
    return path.lower().endswith(_STANDALONE_SUFFIXES) or any(
        os.path.lexists(f"{folder}/{SKILL_FILE}") for folder in lineage(parent(path))
    )
