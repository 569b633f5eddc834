"""The skills that the packages of a monorepo all inherit, arranged once and not for each package."""

from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.rivals import RivalIndex
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.discovery.roots import Root
from skill_lsp.targets.target import Target


class InheritedSkills:
    def __init__(self, catalog: Catalog) -> None:
        self._listing = catalog.listing()
        self.summaries = {entry.candidate.real: entry.summary for entry in catalog.entries}
        self.rivals = RivalIndex(catalog.target, catalog.env, catalog.entries)

    def may_overflow_with(self, package: Catalog) -> bool:
        """Whether the package's skills could overflow the listing. Only the whole catalog can confirm it."""
        if self._listing.overflows:
            # That is reported where these skills are, and not again for each package.
            return False
        own, inherited = package.listing(), self._listing
        if own.max_entries is not None and len(own.lines) + len(inherited.lines) > own.max_entries:
            return True
        if own.smaller and not (inherited.smaller and inherited.smaller.overflows):
            own = own.smaller
        return own.budget is not None and own.needed + inherited.needed - inherited.bundled >= own.budget


class InheritedSkillsCache:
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

    def forget(self, package: SkillSet, top: str, real: str) -> None:
        """The file has changed, come or gone."""
        known = self._known.get(key := _key(package, top))
        inherited = (package.roots_with_files[root] for root in package.inherited_roots)
        if known and (real in known.summaries or any(files.among([real]) for files in inherited)):
            del self._known[key]


def _key(package: SkillSet, top: str) -> tuple[Target, str, tuple[Root, ...]]:
    return package.target, top, package.inherited_roots
