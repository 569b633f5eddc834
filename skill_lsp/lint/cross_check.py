"""The second phase of a check: the skills that one agent sees together, compared with each other.

It has two steps. Collisions depend only on skills with related names, so after an edit just those are
arranged again. Rules about the whole catalog, such as its budget, have to look at every skill.
"""

from collections.abc import Callable, Container, Hashable, Iterable, Mapping

from skill_lsp.lint.registry import Reported, reported
from skill_lsp.lint.rule import CatalogCheck
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.inherited import InheritedSkillsCache
from skill_lsp.resolver.rivals import RivalIndex, linked_to
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.targets.catalog.entry import Entry, Summary
from skill_lsp.targets.discovery.roots import Candidate


class CrossCheck:
    """Files are known by their real paths."""

    def __init__(
        self,
        skill_set: SkillSet,
        top: str,
        inheritances: InheritedSkillsCache,
        summarise_neighbour: Callable[[SkillSet, Candidate], Summary | None],
    ) -> None:
        """`top` is the top of the project, which is above the skill set if that is a package's."""
        self._set = skill_set
        self._top = top
        self._inheritances = inheritances
        self._summarise_neighbour = summarise_neighbour
        # A package in a monorepo arranges only those inherited skills that its own could collide with.
        self._is_package = skill_set.env.project != top and bool(skill_set.inherited_roots)
        self._is_library = all(root.scope == "loose" for root in skill_set.roots)
        self._summaries: dict[str, Summary | None] = {}
        # The files that have changed since collisions were settled. None if all have to be arranged.
        self._changed: set[str] | None = None
        # In a package, the files that have been forgotten since then. Most are inherited, and change nothing.
        self._forgotten: set[str] = set()
        self._rivals: RivalIndex | None = None
        self.entries: dict[str, Entry] = {}
        self._has_all_in_order = False
        # Those that are on for any of the files. Each finding is then held to its own file's settings.
        self._checks: dict[str, CatalogCheck] = {}
        self._catalog_problems: dict[str, list[Reported]] = {}

    def note(self, real: str, summary: Summary | None, checks: Mapping[str, CatalogCheck]) -> bool:
        """Record a file's summary and the checks that are on for it. True if that could change any result."""
        self._checks |= checks
        is_same = real in self._summaries and self._summaries[real] == summary
        # Whether a collision is harmless depends on the whole text, which the summary lacks.
        if is_same and not (real in self.entries and self.entries[real].problems):
            return False
        self._summaries[real] = summary
        if self._changed is not None:
            self._changed.add(real)
        return True

    def forget(self, real: str) -> None:
        """A file that is not checked in this skill set has changed, or any file has come or gone."""
        self._summaries.pop(real, None)
        self._inheritances.forget(self._set, self._top, real)
        if self._is_package:
            self._forgotten.add(real)
            self._has_all_in_order = False
        elif self._changed is not None:
            self._changed.add(real)

    def note_moves(self, reals: Iterable[str]) -> None:
        """These files, and perhaps folders with none, have come, gone or moved in its roots."""
        for real in reals:
            self.forget(real)
        self._has_all_in_order = False
        if self._set.target.locations.counts_folders and not self._is_library:
            self._changed = None

    def has_any_of(self, reals: Container[str]) -> bool:
        return any(real in reals for real in self._summaries)

    def summary_of(self, candidate: Candidate) -> Summary | None:
        if candidate.real not in self._summaries:
            self._summaries[candidate.real] = self._summarise_neighbour(self._set, candidate)
        return self._summaries[candidate.real]

    def problems_of(self, real: str) -> list[Reported]:
        entry, of_catalog = self.entries.get(real), self._catalog_problems.get(real, [])
        return reported(entry.problems) + of_catalog if entry and entry.problems else of_catalog

    @property
    def size(self) -> int:
        """About how many skills the two steps have to look at."""
        if self._is_library and self._changed is not None and not self._compares_skills:
            return len(self._changed)
        is_quick = self._is_package and self._inheritances.has(self._set, self._top)
        skipped = self._set.inherited_roots if is_quick else ()
        return sum(
            len(files.candidates) for root, files in self._set.roots_with_files.items() if root not in skipped
        )

    @property
    def _compares_skills(self) -> bool:
        return any(check.compares_skills for check in self._checks.values())

    def settle_collisions(self) -> set[str]:
        """Gives the files whose problems changed."""
        changed, self._changed = self._changed, set()
        forgotten, self._forgotten = self._forgotten, set()
        if changed is None or (forgotten and self._may_affect_package(forgotten)):
            return self._arrange_from_scratch()
        if not changed:
            return set()
        rivals = self.rivals()
        group = changed | self._rivals_of(changed)
        for real in changed:
            rivals.remove(real)
            if (candidate := self._set.candidate(real)) and (summary := self.summary_of(candidate)):
                rivals.add(Entry(candidate, summary))
        while True:
            group |= self._rivals_of(group)
            entries = self._arranged(self._set.among(group))
            if not rivals.note_arranged(entries.values()):
                return self._replace(group, entries)

    def _may_affect_package(self, reals: set[str]) -> bool:
        roots, inherited_roots = self._set.roots_with_files, self._set.inherited_roots
        if any(files.among(reals) for root, files in roots.items() if root not in inherited_roots):
            return True
        keys = self._inheritances.of(self._set, self._top).rivals.keys_of(reals)
        return any(real in self.entries for real in reals | self._linked_to(keys))

    def _rivals_of(self, reals: Iterable[str]) -> set[str]:
        rivals = self.rivals()
        return self._linked_to(rivals.keys_of(reals)) if self._is_package else rivals.linked_to(reals)

    def check_catalog(self) -> set[str]:
        """Run the rules about the whole catalog, and give the files whose problems changed."""
        before, after = self._catalog_problems, dict[str, list[Reported]]()
        if self._checks and self._needs_whole_catalog() and self.all_entries():
            catalog = Catalog(self._set.target, self._set.env, list(self.all_entries().values()))
            for rule_id, check in self._checks.items():
                for entry, problem in check.run(catalog):
                    after.setdefault(entry.candidate.real, []).append((rule_id, problem))
        self._catalog_problems = after
        return {real for real in {*before, *after} if before.get(real) != after.get(real)}

    def keep_only_problems(self) -> None:
        """Frees memory. It cannot be settled again after this."""
        self.entries = {real: entry for real, entry in self.entries.items() if entry.problems}

    def rivals(self) -> RivalIndex:
        """Made when it is first needed, which in a single pass is never."""
        if self._rivals is None:
            self._rivals = RivalIndex(self._set.target, self._set.env, self.entries.values())
        return self._rivals

    def entry_if(self, candidate: Candidate, summary: Summary) -> Entry:
        """The entry that the file would have, with this path and summary."""
        own = Entry(candidate, summary)
        group = self._linked_to(self._set.target.clash_keys(own, self._set.env)) | {candidate.real}
        entries = [
            own if real == candidate.real else Entry(other, theirs)
            for real, other in self._set.among(group).items()
            if (theirs := summary if real == candidate.real else self.summary_of(other))
        ]
        self._set.target.arrange(entries, self._set.env)
        return own

    def all_entries(self) -> Mapping[str, Entry]:
        """`entries`, with all that are inherited, highest rank first."""
        if not self._has_all_in_order:
            missing = {real: one for real, one in self._set.candidates.items() if real not in self.entries}
            known = self.entries | self._arranged(missing)
            self.entries = {real: known[real] for real in self._set.candidates if real in known}
            self._has_all_in_order = True
        return self.entries

    def _arrange_from_scratch(self) -> set[str]:
        candidates = self._set.own_candidates if self._is_package else self._set.candidates
        entries = self._arranged(candidates)
        self._rivals = None
        if self._is_package:
            self._rivals = RivalIndex(self._set.target, self._set.env, entries.values())
            group = self._linked_to(self._rivals.holders)
            if not group <= entries.keys():
                entries = self._arranged(self._set.among(group))
        changed = self._replace({*self.entries, *entries}, entries)
        self.entries, self._has_all_in_order = entries, not self._is_package
        return changed

    def _replace(self, group: Iterable[str], entries: dict[str, Entry]) -> set[str]:
        """Put `entries` in place of those of the group, and give the files whose problems changed."""
        changed = set()
        for real in group:
            old, new = self.entries.get(real), entries.get(real)
            if (old.problems if old else ()) != (new.problems if new else ()):
                changed.add(real)
            if old and not (new and new.name_span == old.name_span):
                # These would mark the wrong text until the catalog is checked again.
                self._catalog_problems.pop(real, None)
            if new is None:
                self.entries.pop(real, None)
            else:
                self._has_all_in_order &= old is not None
                self.entries[real] = new
        return changed

    def _linked_to(self, keys: Iterable[Hashable]) -> set[str]:
        if not self._is_package:
            return linked_to(keys, [self.rivals()])
        inherited = self._inheritances.of(self._set, self._top)
        group = linked_to(keys, [self.rivals(), inherited.rivals])
        for real in group & inherited.summaries.keys():
            self._summaries.setdefault(real, inherited.summaries[real])
        return group

    def _arranged(self, candidates: Mapping[str, Candidate]) -> dict[str, Entry]:
        catalog = Catalog.arranged(self._set, candidates.values(), self.summary_of)
        return {entry.candidate.real: entry for entry in catalog.entries}

    def _needs_whole_catalog(self) -> bool:
        if self._compares_skills:
            return True
        # The other rules are about the listing, and few users install all of a library.
        if not self._is_package:
            return not self._is_library
        # A package's is not needed if its own skills cannot be what overfills the listing.
        own = [self.entries[real] for real in self._set.own_candidates if real in self.entries]
        inherited = self._inheritances.of(self._set, self._top)
        return inherited.may_overflow_with(Catalog(self._set.target, self._set.env, own))
