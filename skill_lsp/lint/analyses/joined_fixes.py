"""Makes one fix of those that correct the same mistake in several places."""

from collections.abc import Iterator

from skill_lsp.text.edits import Edit, Fix
from skill_lsp.text.faults import Problem


def with_joined_fixes(problems: list[Problem]) -> Iterator[Problem]:
    """Fixes with the same title count as the same correction."""
    edits: dict[str, set[Edit]] = {}
    for problem in problems:
        if fix := problem.fault.fix:
            edits.setdefault(fix.title, set()).update(fix.edits)
    joined = {
        title: Fix(title if len(own) == 1 else f"{title} in {len(own):,} places", tuple(sorted(own)))
        for title, own in edits.items()
    }
    for problem in problems:
        yield problem.with_fix(joined[problem.fault.fix.title]) if problem.fault.fix else problem
