"""What one target makes of one file."""

from collections.abc import Sequence

from skill_lsp.document.source import Document
from skill_lsp.targets.catalog.entry import Summary
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.decode import Decoded
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Problem


class Skill(ParsedSkill):
    """Loaded, with what was lost on the way, or rejected, with the reason. Rules and views work on this."""

    def __init__(
        self,
        target: Target,
        candidate: Candidate,
        document: Document,
        env: Environment,
        package: Package,
        decoded: Decoded | None,
        body: Span,
    ) -> None:
        super().__init__(candidate, document, env, package, target.schema, decoded, body, target.tokens)
        self.target = target
        # Why the target's walk never reaches the file.
        self.not_found: Problem | None = None
        # The user named this target, and not just all of them.
        self.is_asked_for = False
        # False if the target only also judges the file.
        self.is_chosen = True
        # While it is checked, the file as each of its targets loads it, chosen or not.
        self.for_all_targets: Sequence[Skill] = ()

    @property
    def problems(self) -> tuple[Problem, ...]:
        """If the target never finds the file, nothing else about it matters."""
        if self.not_found:
            return (self.not_found,)
        if self.is_asked_for:
            self.report(*self._if_asked_for)
            self._if_asked_for = ()
        return tuple(self._problems)

    @property
    def rejection(self) -> Problem | None:
        if self.not_found:
            return self.not_found
        for problem in self._problems:
            if problem.effect == "rejects" or self.document.unreadable:
                return problem
        return None

    @property
    def is_refusal_known(self) -> bool:
        """False if the cost of its fault is not documented, or if skill-lsp could not read the file."""
        rejection = self.rejection
        return self.target.is_certain and (rejection is None or bool(rejection.outcome))

    @property
    def shell(self) -> str:
        """The program for inline shell."""
        return self.target.prompt.shell_for(self.fields)

    def summary(self) -> Summary:
        rejection = self.rejection
        reason = rejection and rejection.fault.cause + (f" ({rejection.detail})" if rejection.detail else "")
        return Summary(
            self.name,
            self.description,
            self.fields,
            self.span("name"),
            reason,
            self.other_names,
            self.search_terms,
            self.traits,
        )
