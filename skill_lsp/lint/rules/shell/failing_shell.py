"""Inline shell exits non-zero in an ordinary situation, which aborts the call.

`which tidegauge` fails where the program is absent, and `test -f x && cat x` where the file is. Claude Code
then sends nothing, so the model never reads what to do in that case. `2>/dev/null` hides the message, and not
the status. Only status 1 is forgiven, and only if the last command in the text is `grep`, `rg`, `find`,
`diff`, `test`, `[`, `git grep` or `git diff`. A pipeline has the status of its last command.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.tokens import SHELL_START, Token
from skill_lsp.lint.analyses.inline_commands import commands_that_can_abort, runs_inline_shell
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_BODY = "Reader: !`which tidegauge{}`"
_EXAMPLE = Example("claude-code", sample(body=_BODY.format("")), sample(body=_BODY.format(" || true")))
_REMEDY = "End the command with `|| true`, or with `|| echo` and what the model should read."


def _check(skill: Skill) -> Iterator[Problem]:
    for token in commands_that_can_abort(skill):
        if skill.shell == "bash" and (fault := _fault_in(skill, token)):
            yield fault.costing("alters", "abort the call")


def _fault_in(skill: Skill, token: Token) -> Fault | None:
    from skill_lsp.document.shell import read_script
    from skill_lsp.document.shell_flow import deciding_steps
    from skill_lsp.lint.analyses.shell_probes import ordinary_failures

    script = read_script(token.key)
    steps = deciding_steps(script) if script else []
    # After `cd`, or a command that makes files, the disk no longer tells what is there.
    changes_files = re.search(r"\b(?:cd|pushd|mkdir|touch|tee)\b|> ?(?!/dev/null|&)", token.key) is not None
    for step in steps:
        written = step.span.of(token.key)
        for status, when in ordinary_failures(
            step, written, skill, token.span.end, changes_files=changes_files
        ):
            if skill.target.inline_shell().aborts(token.key, status):
                end = token.key_span.start + steps[-1].span.end
                fix = Fix.replacing(Span(end, end), " || true", "Add `|| true`")
                return Fault(token.span, f"{code(written)} exits non-zero {when}", _REMEDY, fix=fix)
    return None


_CHECK = SkillCheck(_check, needs=(SHELL_START,), applies_to=runs_inline_shell)
register(Rule("failing-shell", __doc__, _EXAMPLE, _CHECK))
