"""Inline shell needs a permission that the skill does not have, so calling the skill fails.

Claude Code does not ask about inline shell: it aborts the call. A command that only reads, such as
`git status`, just runs. Most others, `gh pr diff` too, need a rule in `allowed-tools` or in the project's
settings, and so does a path outside the project. No rule with a wildcard covers a loop, a group, or most
uses of `$name` and `$(...)`. The fix adds the narrowest rules that work. Only a sure refusal is reported,
but a user's own settings or permission mode may allow more, for that user alone.
"""

from collections.abc import Iterator

from skill_lsp.document.tokens import SHELL_START
from skill_lsp.document.yaml.entries import addition_to_list, fix_of, lines_of_list
from skill_lsp.lint.analyses.inline_commands import commands_that_can_abort, runs_inline_shell
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.calling.inline_shell import Permission
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.lines import line_ending
from skill_lsp.text.wording import code, series

_BODY = "The change: !`gh pr diff`"
_EXAMPLE = Example("claude-code", sample(body=_BODY), sample("allowed-tools: Bash(gh pr diff)", _BODY))
_ABORTS = "abort the call wherever the user has not allowed more"
_FIELD = "allowed-tools"


def _check(skill: Skill) -> Iterator[Problem]:
    commands = commands_that_can_abort(skill)
    # The rules may be in frontmatter that was lost, which has its own finding.
    if not commands or (skill.header is None and any(one.effect == "loses" for one in skill.problems)):
        return
    permissions = skill.target.inline_shell().permissions_as_written(skill, commands)
    for token, permission in zip(commands, permissions, strict=True):
        if permission.answer == "refused":
            yield _refusal(skill, token.span, permission).costing("alters", _ABORTS)


def _refusal(skill: Skill, span: Span, permission: Permission) -> Fault:
    if not permission.rules:
        return Fault(span, permission.cause, permission.advice)
    if skill.is_set_by_manifest(_FIELD):
        remedy = (
            f"{permission.advice} The plugin's manifest sets that field for this command, so add it there."
        )
        return Fault(span, permission.cause, remedy)
    return Fault(span, permission.cause, permission.advice, fix=_allowing(skill, list(permission.rules)))


def _allowing(skill: Skill, rules: list[str]) -> Fix | None:
    title, text = f"Allow {series(map(code, rules))}", skill.document.text
    if skill.header is not None:
        return fix_of(title, addition_to_list(skill.header, _FIELD, rules))
    if skill.body.start > 0 or text.lstrip().startswith("---"):
        return None
    lines = ["---", *lines_of_list(_FIELD, rules), "---", ""]
    return Fix(title, (Edit(Span(0, 0), line_ending(text).join(lines)),))


_CHECK = SkillCheck(_check, needs=(SHELL_START,), applies_to=runs_inline_shell)
register(Rule("unapproved-shell", __doc__, _EXAMPLE, _CHECK))
