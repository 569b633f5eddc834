"""Inline shell needs a permission that the skill does not have, so calling the skill fails.

Claude Code does not ask about inline shell. A command that only reads, such as `git status`, just runs. A
script or a build tool needs a rule in `allowed-tools` or in the project's settings, and a command with
`$(...)` needs all of `Bash`. A user's own settings or permission mode may allow more, for that user alone.
"""

from collections.abc import Iterator

from skill_lsp.document.tokens import SHELL_START
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, code_at
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Problem

_BODY = "Today: !`python3 -m calendar`"
_EXAMPLE = Example("claude-code", sample(body=_BODY), sample("allowed-tools: Bash(python3 *)", _BODY))
_FAILS = "refuse the skill wherever the user has not allowed that"


def _check(skill: Skill) -> Iterator[Problem]:
    commands = [token for token in skill.tokens if token.kind == "shell"][:MAX_CANDIDATES]
    if not commands:
        return
    for fault in skill.target.tools.unapproved_shell(skill, commands):
        region = code_at(skill.document, fault.span.start)
        # In a code block, the fault is that it runs at all.
        if not region or region.span.start == fault.span.start:
            yield fault.costing("alters", _FAILS)


register(Rule("unapproved-shell", __doc__, _EXAMPLE, SkillCheck(_check, needs=(SHELL_START,))))
