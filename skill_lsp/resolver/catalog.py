"""The skills that one agent has in one place, arranged as the agent would arrange them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from skill_lsp.resolver.load import load
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.calling.turn import Turn
from skill_lsp.targets.catalog.entry import Entry, Summary, active
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target

if TYPE_CHECKING:
    from skill_lsp.resolver.search.match import Match

DEFAULT_TIMEOUT = 10.0


class Catalog:
    """Every candidate file with its status, highest rank first."""

    def __init__(self, target: Target, env: Environment, entries: Sequence[Entry]) -> None:
        self.target = target
        self.env = env
        self.entries = list(entries)
        # It has the skills or plugins of a library, as if they were all installed.
        self.has_library = False

    @classmethod
    def of_set(cls, skill_set: SkillSet) -> "Catalog":
        return cls.arranged(skill_set, skill_set.candidates.values(), skill_set.summarise)

    @classmethod
    def arranged(
        cls,
        skill_set: SkillSet,
        candidates: Iterable[Candidate],
        summarise: Callable[[Candidate], Summary | None],
    ) -> "Catalog":
        """Of some or all of the skill set's files, highest rank first."""
        entries = [Entry(candidate, summary) for candidate in candidates if (summary := summarise(candidate))]
        skill_set.target.arrange(entries, skill_set.env)
        return cls(skill_set.target, skill_set.env, entries)

    @classmethod
    def of_sets(
        cls, skill_sets: Sequence[SkillSet], is_left_out: Callable[[Candidate], bool], mapper: Mapper
    ) -> "list[Catalog]":
        """Reads each file once, however many of the skill sets have it."""

        def summarise(real: str) -> list[Summary | None]:
            first = owners[real][0]
            document = first.env.disk.read(first.candidates[real].path)
            return [skill_set.summarise(skill_set.candidates[real], document) for skill_set in owners[real]]

        owners: dict[str, list[SkillSet]] = {}
        for skill_set in skill_sets:
            for real, candidate in skill_set.candidates.items():
                if not is_left_out(candidate):
                    owners.setdefault(real, []).append(skill_set)
        known: dict[SkillSet, dict[str, Summary | None]] = {skill_set: {} for skill_set in skill_sets}
        for real, summaries in zip(owners, mapper(summarise, list(owners)), strict=True):
            for skill_set, summary in zip(owners[real], summaries, strict=True):
                known[skill_set][real] = summary

        def arrange(skill_set: SkillSet) -> Catalog:
            summaries = known[skill_set]
            return cls.arranged(
                skill_set, skill_set.candidates.values(), lambda found: summaries.get(found.real)
            )

        return list(map(arrange, skill_sets))

    @classmethod
    def of_one(cls, skill: Skill) -> "Catalog":
        """As if the agent had no other skill."""
        entries = [Entry(skill.candidate, skill.summary())]
        skill.target.arrange(entries, skill.env)
        return cls(skill.target, skill.env, entries)

    def load(self, entry: Entry) -> Skill:
        return load(self.target, entry.candidate, self.env.disk.read(entry.path), self.env)

    def listing(self) -> ModelListing:
        """What the model is told of the skills."""
        return self._listing

    @cached_property
    def _listing(self) -> ModelListing:
        return self.target.listing(self.entries, self.env)

    def search(self, query: str) -> list[Entry]:
        """The skills that load, best match first."""
        return [match.entry for match in self.matches(query)]

    def matches(self, query: str) -> "list[Match]":
        """As `search`, with what matched in each."""
        from skill_lsp.resolver.search.ranking import ranked_with_bodies

        return ranked_with_bodies([active(self.entries)], query, self.env.disk)[0]

    def run(
        self,
        message: str,
        *,
        grants: Collection[str] = (),
        execute: bool = False,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Turn:
        """Resolve one turn. Inline shell runs only with `execute`, for `timeout` seconds a command."""
        from skill_lsp.resolver.inline_shell.in_turn import resolve_inline_shell

        turn = Turn(self.target, message, self.env, self.load, grants)
        self.target.respond(turn, self.entries)
        self.target.bring_in(turn, self.entries)
        resolve_inline_shell(turn, self.target, timeout if execute else None)
        return turn
