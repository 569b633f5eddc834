"""Finds the packages of a monorepo that a change does not reach.

Arranging a package means listing all the skills that it inherits, which is too slow to do for every one.
"""

from skill_lsp.files.revision_disk import RevisionDisk
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.review.changes.side import Side
from skill_lsp.targets.discovery.roots import Root
from skill_lsp.targets.target import Target

_Key = tuple[Target, tuple[Root, ...]]


def unaffected_packages(before: Side, after: Side, earlier: RevisionDisk) -> dict[SkillSet, SkillSet]:
    """Those of `before` that are still arranged and listed as they were, each with its match in `after`."""
    later = {_key(package): package for package in after.packages(after.files)}
    inherits_the_same: dict[_Key, bool] = {}
    unaffected = {}
    for old in before.packages(before.files):
        new = later.get(_key(old))
        if new is None or old.inherited_roots != new.inherited_roots:
            continue
        inheritance = old.target, old.inherited_roots
        if inheritance not in inherits_the_same:
            inherits_the_same[inheritance] = _inherited_outcome(before, old) == _inherited_outcome(after, new)
        if inherits_the_same[inheritance] and _own_outcome(before, old) == _own_outcome(after, new):
            unaffected[old] = new
    # A package's settings can switch an inherited skill off, which makes room in the listing for its own.
    settings = before.layout.agent_configs.paths | after.layout.agent_configs.paths
    return unaffected if unaffected and all(map(earlier.is_unchanged, settings)) else {}


def _key(package: SkillSet) -> _Key:
    return package.target, tuple(package.roots)


def _own_outcome(side: Side, package: SkillSet) -> object:
    return _outcome(side.catalog(package, package.own_candidates.values()))


def _inherited_outcome(side: Side, package: SkillSet) -> object:
    return _outcome(side.catalog(package, package.inherited_set(package.env).candidates.values()))


def _outcome(catalog: Catalog) -> object:
    """In a form that can be compared between the sides."""
    listing = catalog.listing()
    entries = [(one.candidate, one.summary, one.status, one.command, one.reason) for one in catalog.entries]
    return entries, listing.text, listing.budget, listing.needed
