"""`@file` names a file of the skill, but the agent looks for it in the user's project.

Claude Code and OpenCode send a file along with the prompt if the body names it after `@`. A relative path
starts at the project, not at the skill's folder, and nothing is said if no file is there. Start the path with
`${CLAUDE_SKILL_DIR}` to attach the file on every call, or drop the `@` and let the model read it when needed.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.files.paths import is_within, joined
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, code_at, is_warned_against
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_BESIDE = {"tide-table/harbours.md": "Leith, Oban and Wick.\n"}
_EXAMPLE = Example(
    "claude-code",
    {EXAMPLE_PATH: sample(body="Choose from @harbours.md.")} | _BESIDE,
    {EXAMPLE_PATH: sample(body="Choose from @${CLAUDE_SKILL_DIR}/harbours.md.")} | _BESIDE,
)
# The user's project is likely to have a file of this name too.
_IN_ANY_PROJECT = r"(?i)(?:readme|claude|agents|changelog|contributing|license|package|requirements)\b[^/]*"
# At the top of a plugin, only these are unlikely to be in the user's project.
_PLUGIN_FOLDERS = ("agents/", "commands/", "references/", "skills/", "templates/")


def _check(skill: Skill) -> Iterator[Problem]:
    attachments, document, disk = skill.target.attachments(), skill.document, skill.env.disk
    assert attachments is not None
    for span, written, _ in islice(attachments.mentions(document.text, skill.body), MAX_CANDIDATES):
        relative = written.removeprefix("./")
        folder = None if written.startswith(("/", "~", "$")) else _folder_with(skill, relative)
        if folder is None or re.fullmatch(_IN_ANY_PROJECT, written):
            continue
        if code_at(document, span.start) or is_warned_against(document, span):
            continue
        if skill.candidate.root.scope == "project" and disk.exists(
            joined(attachments.base(skill.env), relative)
        ):
            continue
        cause = f"{code('@' + written)} is looked for in the user's project, not among the skill's files"
        variables = [name for name, value in skill.target.body_folders(skill).items() if value == folder]
        remedy, fix = "Drop the `@` and tell the model to read the file.", None
        if variables:
            meant = f"${{{variables[0]}}}/{relative}"
            remedy, fix = f"Write {code('@' + meant)}, or drop the `@`.", Fix.changing(span, meant)
        yield Fault(span, cause, remedy, fix=fix).costing("alters", "not attach the file")


def _folder_with(skill: Skill, relative: str) -> str | None:
    """The one that the author counted from, if any has such a file."""
    own, plugin, disk = skill.candidate.folder, skill.plugin, skill.env.disk
    # Most mentions are of people, packages and decorators.
    if "./" in relative or disk.listing(own).has(relative.partition("/")[0]):
        path = joined(own, relative)
        if is_within(path, plugin.folder if plugin else skill.candidate.root.path) and disk.is_file(path):
            return own
    if plugin and relative.startswith(_PLUGIN_FOLDERS) and disk.is_file(joined(plugin.folder, relative)):
        return plugin.folder
    return None


_CHECK = SkillCheck(_check, needs=(one_of("@"),), applies_to=lambda target: target.attachments())
register(Rule("unattached-file", __doc__, _EXAMPLE, _CHECK))
