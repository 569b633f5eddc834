"""How loudly a problem is reported, given its effect and why its target checks the file."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal

from skill_lsp.document.tokens import Token
from skill_lsp.resolver.roles import Role, is_chosen
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import Effect, FaultKind, Problem

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

_SEVERITY_OF: dict[Effect, Severity] = {
    "rejects": "error",
    "loses": "error",
    "alters": "warning",
    "harmless": "info",
}


def severity_of(problem: Problem, target: Target, role: Role, commands: Sequence[Token]) -> Severity | None:
    """None if it is minor: info, and shown once for a file and rule.

    `commands` is the inline shell that the target runs, in order.
    """
    severity = _SEVERITY_OF[problem.effect]
    if severity == "info" and not is_chosen(role):
        return None
    if role == "judging":
        if _is_in_command(problem, commands):
            return "warning"
        if not _drops_skill(problem) and not _is_lost_in_installing(problem, target):
            return None
    is_sure = target.is_certain and (role == "chosen" or (target.judges_libraries and _drops_skill(problem)))
    return "warning" if severity == "error" and not is_sure else severity


def _is_in_command(problem: Problem, commands: Sequence[Token]) -> bool:
    start = problem.fault.span.start
    index = bisect_right(commands, start, key=lambda command: command.span.start)
    return problem.fault.path is None and index > 0 and start < commands[index - 1].span.end


def _is_lost_in_installing(problem: Problem, target: Target) -> bool:
    """No skill is refused, but what arrives is not what was published."""
    kinds = (FaultKind.HIDES_OTHER_SKILLS, FaultKind.NAME_COLLISION, FaultKind.NOT_COPIED)
    return isinstance(target, Installer) and problem.fault.kind in kinds and problem.effect != "harmless"


def _drops_skill(problem: Problem) -> bool:
    """A limit on the number of skills does not count, since few install all of a library."""
    return problem.effect == "rejects" and problem.fault.kind is not FaultKind.TOO_MANY_SKILLS
