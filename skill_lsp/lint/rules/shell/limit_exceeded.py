"""The file is past one of skill-lsp's own limits.

The limits are far above real use, and keep a hostile or generated file from exhausting the checker. The
message names the limit, and `docs/check.md` lists them all. What lies past a limit is not checked. Other
files still are.
"""

from collections.abc import Iterator

from skill_lsp.document.tokens import SHELL_START
from skill_lsp.lint.analyses.inline_commands import commands_within_limits
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.limits import MAX_COMMAND_LENGTH, MAX_INLINE_COMMANDS, MAX_INLINE_SHELL_LENGTH

_EXAMPLE = Example(
    "standard", sample("zones: " + "[" * 70 + "]" * 70), sample(), described_as="Lists nested 70 deep."
)


def _check(skill: Skill) -> Iterator[Problem]:
    """The limits on inline shell. Each other limit is reported by the code that reads the file."""
    parsed = {token.span for token in commands_within_limits(skill)}
    for token in skill.inline_commands:
        if token.span in parsed:
            continue
        if len(token.key) > MAX_COMMAND_LENGTH:
            cause = f"This command is longer than {MAX_COMMAND_LENGTH:,} characters, and is not parsed"
            yield Fault(token.span, cause, "Move it to a script.").costing("alters")
        else:
            limit = f"{MAX_INLINE_COMMANDS} commands or {MAX_INLINE_SHELL_LENGTH:,} characters"
            cause = f"The inline shell has more than {limit}, and is not parsed from here on"
            yield Fault(token.span, cause, "Move it to scripts.").costing("alters")
            return


register(
    Rule(
        "limit-exceeded",
        __doc__,
        _EXAMPLE,
        SkillCheck(_check, needs=(SHELL_START,)),
        reports=FaultKind.LIMIT_EXCEEDED,
        is_about_risk=True,
    )
)
