"""A share is one target's problem in a finding. This says which shares merge, and words their message."""

from collections.abc import Hashable

from skill_lsp.lint.severity import SEVERITIES, Severity
from skill_lsp.resolver.roles import Role
from skill_lsp.targets.registry import STANDARD
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, FaultKind, Problem
from skill_lsp.text.lines import LineIndex
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import series

# An empty value is missing to some agents, and of the wrong type to others.
_NO_USABLE_VALUE = (FaultKind.MISSING_FIELD, FaultKind.WRONG_TYPE)


class Share(NamedTuple):
    problem: Problem
    target: Target
    # The path by which the target reaches the file.
    path: str
    role: Role
    severity: Severity
    is_minor: bool


class Cause(NamedTuple):
    rule: str
    path: str | None
    span: Span
    text: str


def merged_by_line(groups: dict[Cause, list[Share]], lines: LineIndex) -> dict[Cause, list[Share]]:
    """Where the specification rejects a line, the agents' faults of that rule on it join that finding."""
    ruled_out = {
        _fault_on_line(cause, share.problem, lines): cause
        for cause, shares in groups.items()
        for share in shares
        if share.target is STANDARD and share.problem.effect == "rejects"
    }
    if not ruled_out:
        return groups
    merged = {cause: list(groups[cause]) for cause in ruled_out.values()}
    for cause, shares in groups.items():
        if cause not in merged:
            is_own = any(share.target is STANDARD for share in shares)
            leading = None if is_own else ruled_out.get(_fault_on_line(cause, shares[0].problem, lines))
            merged.setdefault(leading or cause, []).extend(shares)
    return merged


def _fault_on_line(cause: Cause, problem: Problem, lines: LineIndex) -> Hashable:
    if cause.path is not None:
        return cause
    kind, field = problem.fault.kind, problem.fault.field
    # Whatever the file lacks is reported at its start, so there the field tells faults apart.
    place = field if cause.span == FILE_START and field else lines.position(cause.span.start)[0]
    return _NO_USABLE_VALUE if kind in _NO_USABLE_VALUE else cause.rule, place


def shares_to_report(shares: list[Share]) -> list[Share]:
    """The most severe first. Minor shares count only if there are no others."""
    if len(shares) == 1:
        return shares
    kept = [share for share in shares if not share.is_minor] or shares
    return sorted(kept, key=lambda share: SEVERITIES.index(share.severity))


def message_of(shares: list[Share]) -> str:
    first = shares[0].problem
    if shares[0].severity != "info":
        # Naming the agents that cope with the fault does not help someone who has to fix it.
        shares = [share for share in shares if share.severity != "info"]
    clauses: dict[tuple[str, str], dict[str, None]] = {}
    is_alone = all(share.target is shares[0].target for share in shares)
    for problem, target, _, role, _, _ in shares:
        if not problem.outcome:
            continue
        if clause := target.consequence(problem, is_guessed=role != "chosen", is_alone=is_alone):
            clauses.setdefault((clause.predicate, problem.detail), {})[clause.subject] = None
    if clauses:
        consequences = [
            f"{series(who)} {what}{_in_brackets(detail)}" for (what, detail), who in clauses.items()
        ]
        sentence = f"{first.fault.cause}, so {', and '.join(consequences)}."
    else:
        sentence = f"{first.fault.cause}{_in_brackets(first.detail)}."
    return f"{sentence} {first.fault.remedy}".rstrip()


def _in_brackets(detail: str) -> str:
    return f" ({detail})" if detail else ""
