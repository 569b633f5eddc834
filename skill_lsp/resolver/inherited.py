"""The skills that the packages of a monorepo all take from above, arranged once and not for each package."""

import re
from collections.abc import Iterable
from functools import lru_cache

from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.catalog.entry import Entry, Summary
from skill_lsp.targets.discovery.roots import Root
from skill_lsp.targets.target import Target


class InheritedSkills:
    def __init__(self, catalog: Catalog) -> None:
        self._listing = catalog.listing()
        self.summaries: dict[str, Summary] = {}
        self._by_name: dict[str, list[Entry]] = {}
        for entry in catalog.entries:
            if entry.status != "rejected":
                self.summaries[entry.candidate.real] = entry.summary
                for name in _names(entry):
                    self._by_name.setdefault(name, []).append(entry)

    def rivals_of(self, entries: Iterable[Entry]) -> set[str]:
        """The real paths of those that could collide with the entries, or with one that could."""
        rivals: set[str] = set()
        seen = {name for entry in entries for name in _names(entry)}
        pending = list(seen)
        while pending:
            for rival in self._by_name.get(pending.pop(), ()):
                rivals.add(rival.candidate.real)
                pending += _names(rival) - seen
                seen |= _names(rival)
        return rivals

    def may_overflow_with(self, package: Catalog) -> bool:
        """Whether it takes the whole catalog to tell if the package's skills overfill the listing."""
        if self._listing.overflows:
            # That is reported where these skills are, and not again for each package.
            return False
        own, inherited = package.listing(), self._listing
        if own.max_entries is not None and len(own.lines) + len(inherited.lines) > own.max_entries:
            return True
        return own.budget is not None and own.needed + inherited.needed >= own.budget


class Inheritances:
    """One `InheritedSkills` for all packages under the folder `top` that have the same roots above them."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._known: dict[tuple[Target, str, tuple[Root, ...]], InheritedSkills] = {}

    def of(self, package: SkillSet, top: str) -> InheritedSkills:
        if (key := _key(package, top)) not in self._known:
            above = package.inherited_set(self._layout.environment(top))
            self._known[key] = InheritedSkills(Catalog.of_set(above))
        return self._known[key]

    def has(self, package: SkillSet, top: str) -> bool:
        return _key(package, top) in self._known

    def forget(self, package: SkillSet, top: str) -> None:
        self._known.pop(_key(package, top), None)


def _key(package: SkillSet, top: str) -> tuple[Target, str, tuple[Root, ...]]:
    return package.target, top, package.inherited_roots


def _names(entry: Entry) -> set[str]:
    names = (entry.summary.name, entry.name, entry.candidate.default_name, entry.command, *entry.aliases)
    return {folded_name(name) for name in names if name}


@lru_cache(maxsize=8192)
def folded_name(name: str) -> str:
    """Agents compare names in many ways, but none takes two for the same that differ in a letter or digit."""
    return re.sub("[^a-z0-9]+", "", name.lower())
