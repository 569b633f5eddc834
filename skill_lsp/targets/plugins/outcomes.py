"""What a target makes of a plugin, a marketplace or one of its entries: taken, with losses, or refused."""

from collections.abc import Iterable

from skill_lsp.files.paths import name_of
from skill_lsp.targets.plugins.manifest import REFUSES_PLUGIN
from skill_lsp.text.faults import Fault, Problem


class Outcomes:
    def __init__(self, problems: Iterable[Problem] = ()) -> None:
        self._problems = {problem.fault: problem for problem in problems}

    @property
    def problems(self) -> list[Problem]:
        return list(self._problems.values())

    @property
    def rejection(self) -> Problem | None:
        return next((problem for problem in self._problems.values() if problem.effect == "rejects"), None)

    def report(self, *problems: Problem) -> None:
        """A later cost for the same fault replaces the earlier."""
        self._problems.update((problem.fault, problem) for problem in problems)

    def refuse(self, fault: Fault, outcome: str = REFUSES_PLUGIN) -> None:
        self.report(fault.costing("rejects", outcome))

    def lose(self, fault: Fault, outcome: str) -> None:
        self.report(fault.costing("loses", outcome))


def reason_for(rejection: Problem) -> str:
    """Why the skills of a plugin do not load."""
    fault = rejection.fault
    return f"Its plugin is refused, for a fault in `{name_of(fault.path or '')}`. {fault.cause}"
