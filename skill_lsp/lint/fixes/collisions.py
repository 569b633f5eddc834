"""Whether a fix would make a skill collide, given the fixes that other skills have had before it."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import chain, islice

from skill_lsp.lint.checker import Checker
from skill_lsp.lint.fixes.draft import Draft
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Assignment
from skill_lsp.targets.catalog.entry import Entry, Summary
from skill_lsp.targets.discovery.roots import Candidate, Root
from skill_lsp.targets.target import Target

# Real paths, by each of the skill's `clash_keys`.
_ByKey = dict[Hashable, list[str]]

# This many skills of one name are enough to show a collision. Comparing them all would take quadratic time.
_MAX_RIVALS = 10


class CollisionGuard:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        # The summaries that fixes have changed.
        self._summaries: dict[tuple[Target, str], Summary] = {}
        # One for each root, which all the packages that inherit the root share.
        self._by_root: dict[tuple[Target, Root, bool], _ByKey] = {}
        self._by_set: dict[SkillSet, list[_ByKey]] = {}

    def collision(self, before: Draft, after: Draft) -> set[str] | None:
        """The real paths of the other skills in a new collision, or None if there is none."""
        for assignment, old, new in _changed(before, after):
            real, names = assignment.candidate.real, _names(assignment.skill_set, assignment.candidate, new)
            for skill_set in [assignment.skill_set, *self._inheriting_packages(assignment, names)]:
                rivals = {
                    rival
                    for name in names
                    for rival in islice(self._skills_named(skill_set, name), _MAX_RIVALS)
                }
                rivals.discard(real)
                if self._clashes(skill_set, rivals, real, new) - self._clashes(skill_set, rivals, real, old):
                    return rivals
        return None

    def record(self, before: Draft, after: Draft) -> None:
        for assignment, old, new in _changed(before, after):
            skill_set, candidate = assignment.skill_set, assignment.candidate
            self._summaries[skill_set.target, candidate.real] = new
            for name in _names(skill_set, candidate, new) - _names(skill_set, candidate, old):
                self._index(skill_set, candidate.root).setdefault(name, []).append(candidate.real)
                if skill_set.inherited_roots:
                    self._packages.setdefault((skill_set.target, name), []).append(skill_set)

    def _inheriting_packages(self, assignment: Assignment, names: set[Hashable]) -> set[SkillSet]:
        """The packages of a monorepo that inherit the skill, and have one of their own by such a name."""
        root = assignment.candidate.root
        if root not in self._inherited_roots:
            return set()
        packages = (
            skill_set for name in names for skill_set in self._packages.get((assignment.target, name), ())
        )
        return {skill_set for skill_set in packages if root in skill_set.inherited_roots}

    @cached_property
    def _inherited_roots(self) -> set[Root]:
        return {root for skill_set in self._checker.cross_checks for root in skill_set.inherited_roots}

    @cached_property
    def _packages(self) -> dict[tuple[Target, Hashable], list[SkillSet]]:
        """The skill sets that inherit skills, by the names of their own."""
        packages: dict[tuple[Target, Hashable], list[SkillSet]] = {}
        for skill_set in self._checker.cross_checks:
            if skill_set.inherited_roots:
                for candidate in skill_set.own_candidates.values():
                    for name in _names(skill_set, candidate, self._summary(skill_set, candidate)):
                        packages.setdefault((skill_set.target, name), []).append(skill_set)
        return packages

    def _skills_named(self, skill_set: SkillSet, name: Hashable) -> Iterator[str]:
        """The skill set's skills that now have the name."""
        if skill_set not in self._by_set:
            roots = dict.fromkeys(
                [*(own.root for own in skill_set.own_candidates.values()), *skill_set.inherited_roots]
            )
            self._by_set[skill_set] = [self._index(skill_set, root) for root in roots]
        for real in chain.from_iterable(index.get(name, ()) for index in self._by_set[skill_set]):
            candidate = skill_set.candidate(real)
            if candidate and name in _names(skill_set, candidate, self._summary(skill_set, candidate)):
                yield real

    def _index(self, skill_set: SkillSet, root: Root) -> _ByKey:
        key = (skill_set.target, root, skill_set.is_guessed)
        if key not in self._by_root:
            index = self._by_root[key] = {}
            candidates = (
                skill_set.candidates if root in skill_set.inherited_roots else skill_set.own_candidates
            )
            for real, candidate in candidates.items():
                if candidate.root == root:
                    for name in _names(skill_set, candidate, self._summary(skill_set, candidate)):
                        index.setdefault(name, []).append(real)
        return self._by_root[key]

    def _summary(self, skill_set: SkillSet, candidate: Candidate) -> Summary | None:
        return self._summaries.get((skill_set.target, candidate.real)) or self._checker.summary_in(
            skill_set, candidate
        )

    def _clashes(
        self, skill_set: SkillSet, rivals: set[str], real: str, own: Summary | None
    ) -> set[tuple[object, ...]]:
        """What goes wrong when the agent arranges one skill among its rivals. Copies lose nothing."""
        entries = [
            Entry(candidate, summary)
            for candidate in skill_set.among(rivals | {real}).values()
            if (summary := own if candidate.real == real else self._summary(skill_set, candidate))
        ]
        skill_set.target.arrange(entries, skill_set.env)
        return {
            (entry.path, problem.fault.kind, problem.fault.related.path if problem.fault.related else "")
            for entry in entries
            for problem in entry.problems
            if problem.effect != "harmless"
        }


def _changed(before: Draft, after: Draft) -> list[tuple[Assignment, Summary | None, Summary]]:
    """The assignments in which the skill may now collide differently."""
    pairs = [
        (assignment, before.summaries.get(assignment), new) for assignment, new in after.summaries.items()
    ]
    return [
        (assignment, old, new)
        for assignment, old, new in pairs
        if old is None or _collision_key(old) != _collision_key(new)
    ]


def _collision_key(summary: Summary) -> tuple[object, ...]:
    return summary.name, summary.fields, summary.rejection


def _names(skill_set: SkillSet, candidate: Candidate, summary: Summary | None) -> set[Hashable]:
    return skill_set.target.clash_keys(Entry(candidate, summary), skill_set.env) if summary else set()
