"""One agent in one place: the skills that it sees together, and that can therefore collide."""

from collections.abc import Callable
from functools import cached_property

from skill_lsp.document.source import Document
from skill_lsp.resolver.load import is_meant_as_skill, load
from skill_lsp.targets.base import Target
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.registry import guessed_targets
from skill_lsp.targets.roots import Candidate, Root
from skill_lsp.targets.skill import Skill, Summary


class Site:
    def __init__(
        self,
        target: Target,
        env: Environment,
        roots: list[Root],
        discover: Callable[[Root], list[Candidate]],
        *,
        is_guessed: bool = False,
    ) -> None:
        self.target = target
        self.env = env
        self.roots = roots
        self._discover = discover
        # Nothing but their fields ties the skills here to the agent.
        self.is_guessed = is_guessed

    @cached_property
    def candidates(self) -> dict[str, Candidate]:
        """By real path, highest rank first. Of several links to one file, the first that is found counts."""
        found: dict[str, Candidate] = {}
        for root in self.roots:
            needs_vetting = not root.walk.exclusive and root.scope != "loose"
            for candidate in self.target.in_rank_order(self._discover(root)):
                earlier = found.get(candidate.real)
                if (earlier or needs_vetting) and self.target.overlooks(candidate, self.env):
                    continue
                if earlier is None or self.target.overlooks(earlier, self.env):
                    found.pop(candidate.real, None)
                    found[candidate.real] = candidate
        return found

    def load(self, candidate: Candidate, document: Document | None = None) -> Skill:
        return load(self.target, candidate, document or self.env.disk.read(candidate.path), self.env)

    def summarise(self, candidate: Candidate, document: Document | None = None) -> Summary | None:
        """None if the file turns out not to be one of this site's skills."""
        document = document or self.env.disk.read(candidate.path)
        if self.is_guessed and not (
            document.frontmatter and self.target in guessed_targets(document.frontmatter)
        ):
            return None
        return self.load(candidate, document).summary() if is_meant_as_skill(candidate, document) else None
