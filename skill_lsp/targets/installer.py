"""A target that takes skills from their author for others to use, and runs none."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.target import Consequence, Target
from skill_lsp.text.faults import SKIPS, Problem

if TYPE_CHECKING:
    from skill_lsp.files.bundle import Bundle


class Installer(Target):
    # Completes "so INSTALLER will ..." for a skill that it does not accept.
    refusal = SKIPS
    # One bad skill stops it, even if that is only a template or an example.
    needs_all_to_pass = False
    # It takes no skill from an agent's own folder.
    needs_library = False

    def files_in_repository(self, env: Environment, *, is_chosen: bool) -> list[str]:
        """The skills in `env.project` that it takes together, so that they can collide across folders."""
        return []

    def judges_unchosen(self, candidate: Candidate, env: Environment) -> bool:
        """Whether it checks a skill even if nobody chose it. This must not depend on any skill's text."""
        return True

    def is_in_place(self, candidate: Candidate, env: Environment) -> bool:
        """False in a project that only uses skills, and publishes none. Those are judged as if it did."""
        return True

    def why_not_found(self, candidate: Candidate, env: Environment) -> Problem | None:
        """It has no roots, so this is asked of loose skills too."""
        return None

    def problems_with_bundle(self, bundle: "Bundle") -> Iterable[Problem]:
        """Its problems with the files that would be sent to it."""
        return ()

    def consequence(self, problem: Problem, *, is_guessed: bool, is_alone: bool) -> Consequence | None:
        if problem.outcome == SKIPS:
            problem = problem._replace(outcome=self.refusal)
        return super().consequence(problem, is_guessed=is_guessed, is_alone=is_alone)

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        # A key that it does not read is not ignored: it reaches the agent as it is.
        skill.unknown = ()

    def cost_of_unsupported(self, outcome: str, *, is_asked_for: bool) -> Cost | None:
        """None, since the body reaches the agent as it is."""
        return None
