"""Finds the packages of a monorepo that a change does not reach.

To arrange a package means listing all the skills that it inherits, which is too much to do for each.
"""

from skill_lsp.files.revision_disk import RevisionDisk
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.review.changes.side import Side
from skill_lsp.targets.discovery.roots import Root
from skill_lsp.targets.target import Target

_Key = tuple[Target, tuple[Root, ...]]


def in_unaffected_packages(before: Side, after: Side, earlier: RevisionDisk) -> set[str]:
    """The real paths of the skills that every target arranges and lists as it did."""
    unaffected = _unaffected_packages(before, after)
    # A package's settings can switch an inherited skill off, which makes room in the listing for its own.
    settings = before.layout.agent_configs.paths | after.layout.agent_configs.paths
    if not (unaffected and all(map(earlier.is_unchanged, settings))):
        return set()

    def is_unaffected(real: str) -> bool:
        old, new = ([one.skill_set for one in side.assignments(real)] for side in (before, after))
        is_in_place = before.files[real].path == after.files[real].path
        return is_in_place and [unaffected.get(package) for package in new] == old

    return set(filter(is_unaffected, before.files.keys() & after.files.keys()))


def _unaffected_packages(before: Side, after: Side) -> dict[SkillSet, SkillSet]:
    """With the earlier self of each. Its own skills fare as they did, and so do those that it inherits."""

    def fare_alike(old: SkillSet, new: SkillSet, *, of_inherited: bool) -> bool:
        return _outcome(before, old, of_inherited) == _outcome(after, new, of_inherited)

    earlier = {_key(package): package for package in before.packages(before.files)}
    inherits_the_same: dict[_Key, bool] = {}
    unaffected = {}
    for new in after.packages(after.files):
        old = earlier.get(_key(new))
        if old is None or old.inherited_roots != new.inherited_roots:
            continue
        inheritance = new.target, new.inherited_roots
        if inheritance not in inherits_the_same:
            inherits_the_same[inheritance] = fare_alike(old, new, of_inherited=True)
        if inherits_the_same[inheritance] and fare_alike(old, new, of_inherited=False):
            unaffected[new] = old
    return unaffected


def _key(package: SkillSet) -> _Key:
    return package.target, tuple(package.roots)


def _outcome(side: Side, package: SkillSet, of_inherited: bool) -> object:
    """What the target makes of the package's own skills, or of those that it inherits, by themselves."""
    part = package.inherited_set(package.env).candidates if of_inherited else package.own_candidates
    catalog = side.catalog(package, part.values())
    listing = catalog.listing()
    entries = [(one.candidate, one.summary, one.status, one.command, one.reason) for one in catalog.entries]
    return entries, listing.text, listing.budget, listing.needed
