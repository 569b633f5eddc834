"""Whether a fix would make a skill collide, given the fixes that other skills have had before it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice

from skill_lsp.lint.checker import Checker
from skill_lsp.lint.draft import Draft
from skill_lsp.resolver.inherited import folded_name
from skill_lsp.resolver.site import Site
from skill_lsp.resolver.workspace import Seat
from skill_lsp.targets.base import Target
from skill_lsp.targets.entry import Entry
from skill_lsp.targets.roots import Candidate, Root
from skill_lsp.targets.skill import Summary

# Real paths, by each folded name that the skill may be called.
_Index = dict[str, list[str]]

# So many skills of one name are enough to show a collision, and all of them would take quadratic time.
_MAX_RIVALS = 10


class Namesakes:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._own: dict[Site, _Index] = {}
        self._inherited: dict[tuple[Target, tuple[Root, ...]], _Index] = {}
        # The skills that fixes have changed, under the names that they have gained.
        self._fixed: dict[Target, _Index] = {}
        self._summaries: dict[tuple[Target, str], Summary] = {}

    def collision(self, before: Draft, after: Draft) -> set[str] | None:
        """The real paths of the other skills in a new collision, or None if there is none."""
        for seat, old, new in _changed(before, after):
            real, names = seat.candidate.real, _names(seat.candidate, new)
            for site in [seat.site, *self._heirs.get((seat.target, seat.candidate.root.path), ())]:
                rivals = {rival for name in names for rival in islice(self._called(site, name), _MAX_RIVALS)}
                rivals.discard(real)
                if not rivals and site is not seat.site:
                    continue
                if self._clashes(site, rivals, real, new) - self._clashes(site, rivals, real, old):
                    return rivals
        return None

    def record(self, before: Draft, after: Draft) -> None:
        for seat, old, new in _changed(before, after):
            self._summaries[seat.target, seat.candidate.real] = new
            for name in _names(seat.candidate, new) - _names(seat.candidate, old):
                self._fixed.setdefault(seat.target, {}).setdefault(name, []).append(seat.candidate.real)

    @cached_property
    def _heirs(self) -> dict[tuple[Target, str], list[Site]]:
        """By a root's path, the packages of a monorepo that take skills from it."""
        heirs: dict[tuple[Target, str], list[Site]] = {}
        for site in self._checker.sites:
            for root in site.inherited_roots:
                heirs.setdefault((site.target, root.path), []).append(site)
        return heirs

    def _called(self, site: Site, name: str) -> Iterator[str]:
        """The site's skills that now have the name."""
        if site not in self._own:
            self._own[site] = self._index(site, site.own_candidates.values())
        if (key := (site.target, site.inherited_roots)) not in self._inherited:
            above = (found for found in site.candidates.values() if found.root in site.inherited_roots)
            self._inherited[key] = self._index(site, above)
        indexes = self._own[site], self._inherited[key], self._fixed.get(site.target, {})
        for real in chain.from_iterable(index.get(name, ()) for index in indexes):
            if (candidate := site.candidate(real)) and name in _names(
                candidate, self._summary(site, candidate)
            ):
                yield real

    def _index(self, site: Site, candidates: Iterable[Candidate]) -> _Index:
        index: _Index = {}
        for candidate in candidates:
            for name in _names(candidate, self._checker.summary_in(site, candidate)):
                index.setdefault(name, []).append(candidate.real)
        return index

    def _summary(self, site: Site, candidate: Candidate) -> Summary | None:
        return self._summaries.get((site.target, candidate.real)) or self._checker.summary_in(site, candidate)

    def _clashes(self, site: Site, rivals: set[str], real: str, own: Summary | None) -> set[tuple[str, ...]]:
        """What goes wrong when the agent arranges one skill among its rivals. Copies lose nothing."""
        entries = [
            Entry(candidate, summary)
            for candidate in site.among(rivals | {real}).values()
            if (summary := own if candidate.real == real else self._summary(site, candidate))
        ]
        site.target.arrange(entries, site.env)
        return {
            (entry.path, problem.rule, problem.related.path if problem.related else "")
            for entry in entries
            for problem in entry.problems
            if problem.effect != "harmless"
        }


def _changed(before: Draft, after: Draft) -> list[tuple[Seat, Summary | None, Summary]]:
    """The seats in which the skill may now stand differently among the others."""
    pairs = [(seat, before.summaries.get(seat), new) for seat, new in after.summaries.items()]
    return [(seat, old, new) for seat, old, new in pairs if old is None or _standing(old) != _standing(new)]


def _standing(summary: Summary) -> tuple[object, ...]:
    return summary.name, summary.fields, summary.rejection


def _names(candidate: Candidate, summary: Summary | None) -> set[str]:
    if summary is None:
        return set()
    names = (summary.name, candidate.default_name, summary.fields.get("alias") or summary.name)
    return set(map(folded_name, names))
