"""Whether a fix would make a skill collide, given the fixes that other skills have had before it."""

from collections.abc import Iterator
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
        # Those that fixes have changed.
        self._summaries: dict[tuple[Target, str], Summary] = {}
        # One for each root, which all the packages that inherit the root share.
        self._by_root: dict[tuple[Target, Root, bool], _Index] = {}
        self._by_site: dict[Site, list[_Index]] = {}

    def collision(self, before: Draft, after: Draft) -> set[str] | None:
        """The real paths of the other skills in a new collision, or None if there is none."""
        for seat, old, new in _changed(before, after):
            real, names = seat.candidate.real, _names(seat.candidate, new)
            for site in [seat.site, *self._heirs(seat, names)]:
                rivals = {rival for name in names for rival in islice(self._called(site, name), _MAX_RIVALS)}
                rivals.discard(real)
                if self._clashes(site, rivals, real, new) - self._clashes(site, rivals, real, old):
                    return rivals
        return None

    def record(self, before: Draft, after: Draft) -> None:
        for seat, old, new in _changed(before, after):
            site, candidate = seat.site, seat.candidate
            self._summaries[site.target, candidate.real] = new
            for name in _names(candidate, new) - _names(candidate, old):
                self._index(site, candidate.root).setdefault(name, []).append(candidate.real)
                if site.inherited_roots:
                    self._packages.setdefault((site.target, name), []).append(site)

    def _heirs(self, seat: Seat, names: set[str]) -> set[Site]:
        """The packages of a monorepo that inherit the skill, and have one of their own by such a name."""
        root = seat.candidate.root
        if root not in self._inherited_roots:
            return set()
        packages = (site for name in names for site in self._packages.get((seat.target, name), ()))
        return {site for site in packages if root in site.inherited_roots}

    @cached_property
    def _inherited_roots(self) -> set[Root]:
        return {root for site in self._checker.sites for root in site.inherited_roots}

    @cached_property
    def _packages(self) -> dict[tuple[Target, str], list[Site]]:
        """The sites that inherit skills, by the names of their own."""
        packages: dict[tuple[Target, str], list[Site]] = {}
        for site in self._checker.sites:
            if site.inherited_roots:
                for candidate in site.own_candidates.values():
                    for name in _names(candidate, self._summary(site, candidate)):
                        packages.setdefault((site.target, name), []).append(site)
        return packages

    def _called(self, site: Site, name: str) -> Iterator[str]:
        """The site's skills that now have the name."""
        if site not in self._by_site:
            roots = dict.fromkeys(
                [*(own.root for own in site.own_candidates.values()), *site.inherited_roots]
            )
            self._by_site[site] = [self._index(site, root) for root in roots]
        for real in chain.from_iterable(index.get(name, ()) for index in self._by_site[site]):
            candidate = site.candidate(real)
            if candidate and name in _names(candidate, self._summary(site, candidate)):
                yield real

    def _index(self, site: Site, root: Root) -> _Index:
        key = (site.target, root, site.is_guessed)
        if key not in self._by_root:
            index = self._by_root[key] = {}
            candidates = site.candidates if root in site.inherited_roots else site.own_candidates
            for real, candidate in candidates.items():
                if candidate.root == root:
                    for name in _names(candidate, self._summary(site, candidate)):
                        index.setdefault(name, []).append(real)
        return self._by_root[key]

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
