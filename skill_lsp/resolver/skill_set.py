"""One agent in one place: the skills that it sees together, and that can therefore collide."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain

from skill_lsp.document.source import Document
from skill_lsp.files.paths import is_within
from skill_lsp.resolver.discover import Discovery, FoundFiles
from skill_lsp.resolver.load import is_meant_as_skill, load
from skill_lsp.targets.catalog.entry import Summary
from skill_lsp.targets.discovery.roots import Candidate, Plugin, Root
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.registry import guessed_targets
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target

# With more roots than this, a set keeps its own index and does not ask each root.
_FEW_ROOTS = 4


class SkillSet:
    def __init__(
        self,
        target: Target,
        env: Environment,
        roots: list[Root],
        discovery: Discovery,
        *,
        is_guessed: bool = False,
    ) -> None:
        self.target = target
        self.env = env
        self.roots = roots
        self._discovery = discovery
        # The agent was chosen only because of the fields that the skills use.
        self.is_guessed = is_guessed

    @cached_property
    def candidates(self) -> dict[str, Candidate]:
        """By real path, highest rank first."""
        ranked = (self._discovery.ranked(self.target, root) for root in self.roots_with_files)
        return self._first_for_each_file(chain.from_iterable(ranked))

    @cached_property
    def plugins(self) -> list[Plugin]:
        """Those that load."""
        plugins = dict.fromkeys(root.plugin for root in self.roots)
        return [plugin for plugin in plugins if plugin and not plugin.refusal]

    @cached_property
    def inherited_roots(self) -> tuple[Root, ...]:
        """Those with skills that are outside the project, such as a parent folder's and the user's."""
        project = self.env.project
        return tuple(
            root
            for root in self.roots_with_files
            if root.scope != "loose" and not is_within(root.path, project)
        )

    @cached_property
    def own_candidates(self) -> dict[str, Candidate]:
        """`candidates`, without the files that only inherited roots have."""
        if not self.inherited_roots:
            return self.candidates
        own = (files for root, files in self.roots_with_files.items() if root not in self.inherited_roots)
        return self.among({found.real for files in own for found in files.candidates})

    def among(self, reals: Collection[str]) -> dict[str, Candidate]:
        """Part of `candidates`, in time that does not grow with the rest."""
        in_roots = filter(None, (files.among(reals) for files in self.roots_with_files.values()))
        return self._first_for_each_file(chain.from_iterable(map(self.target.in_rank_order, in_roots)))

    def candidate(self, real: str) -> Candidate | None:
        roots = self.roots_with_files
        if len(roots) > _FEW_ROOTS:
            return self._known.get(real) or self.among([real]).get(real)
        found = [candidate for files in roots.values() for candidate in files.at(real)]
        return (self._first_for_each_file(found) if len(found) <= 1 else self.among([real])).get(real)

    @cached_property
    def _known(self) -> dict[str, Candidate]:
        """Some of `candidates`, in no order, so that they need not all be found again after a change."""
        return self.own_candidates

    def forget(self, reals: Iterable[str] = ()) -> None:
        """Drop its lists of files. `reals` have come, gone or moved, and discovery has walked them again."""
        known = vars(self).get("_known", {})
        for real in reals:
            known.pop(real, None)
        for name in ("candidates", "own_candidates", "inherited_roots", "roots_with_files"):
            vars(self).pop(name, None)

    def inherited_set(self, env: Environment) -> "SkillSet":
        return SkillSet(self.target, env, list(self.inherited_roots), self._discovery)

    @cached_property
    def roots_with_files(self) -> dict[Root, FoundFiles]:
        return {root: files for root in self.roots if (files := self._discovery.files(root)).candidates}

    def _first_for_each_file(self, candidates: Iterable[Candidate]) -> dict[str, Candidate]:
        """Of several links to one file, the first that the agent finds counts."""
        found: dict[str, Candidate] = {}
        for candidate in candidates:
            root, earlier = candidate.root, found.get(candidate.real)
            may_be_another_file = not root.walk.exclusive and root.scope != "loose"
            if (earlier or may_be_another_file) and self.target.why_not_found(candidate, self.env):
                continue
            if earlier is None or self.target.why_not_found(earlier, self.env):
                found.pop(candidate.real, None)
                found[candidate.real] = candidate
        return found

    def load(self, candidate: Candidate, document: Document | None = None) -> Skill:
        return load(self.target, candidate, document or self.env.disk.read(candidate.path), self.env)

    def summarise(self, candidate: Candidate, document: Document | None = None) -> Summary | None:
        """None if the file turns out not to be one of this skill set's skills."""
        document = document or self.env.disk.read(candidate.path)
        if self.is_guessed and not (
            document.frontmatter and self.target in guessed_targets(document.frontmatter)
        ):
            return None
        return self.load(candidate, document).summary() if is_meant_as_skill(candidate, document) else None
