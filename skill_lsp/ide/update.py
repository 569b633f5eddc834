"""Brings a snapshot up to date after edits, and after events on disk."""

import os
from collections.abc import Collection, Iterable, Mapping

from skill_lsp.files.paths import all_within, is_within, name_of, parent
from skill_lsp.ide.moves import NeedsNewSnapshot, follow, places_of
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.ide.tracked_disk import LAYOUT
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import SkillFile
from skill_lsp.targets.discovery.roots import Candidate

# More work than this would be felt while typing, so it waits for a pause or for a new snapshot.
_MAX_CATALOG_SIZE_AT_ONCE = 500
_MAX_SKILLS_AT_ONCE = 50
# In a large workspace, a new snapshot takes so long that this share of the skills is worth a short wait.
_MAX_SHARE_AT_ONCE = 0.01


def update(
    snapshot: Snapshot, texts: Mapping[str, str | None], edited: Collection[str], events: Collection[str]
) -> set[str] | None:
    """The files that changed, and those whose findings may have. None if a new snapshot is needed."""
    try:
        return _Update(snapshot).run(texts, edited, events)
    except NeedsNewSnapshot:
        return None


class _Update:
    """An *entry* is a name that has come or gone in a folder's listing. Skills are known by real path."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._disk, self._checker = snapshot.disk, snapshot.checker
        self._neighbours = snapshot.workspace.neighbours
        self._max_skills = max(_MAX_SKILLS_AT_ONCE, _MAX_SHARE_AT_ONCE * len(self._checker.files))
        # Those that have changed themselves, and those that depend on a change. Some may be no skills.
        self._changed: set[str] = set()
        self._dependent: set[str] = set()
        self._result: set[str] = set()

    def run(
        self, texts: Mapping[str, str | None], edited: Collection[str], events: Collection[str]
    ) -> set[str]:
        snapshot = self._snapshot
        opened_or_closed = {path for path in edited if (path in texts) != (path in snapshot.opened)}
        _require(snapshot.is_complete or not opened_or_closed)
        snapshot.opened ^= opened_or_closed
        snapshot.track_agent_configs()
        changed = {path for path in edited if self._overlay(path, texts.get(path))}
        # A folder counts as changed only if its list of names has.
        changed.update(path for path in events if not os.path.isdir(path))
        places, other_entries = self._split_entries(self._find_entries(events, opened_or_closed))
        if places:
            self._apply_moves(places)
        self._apply_changes(
            _outside(changed | other_entries, places), _outside(map(parent, other_entries), places)
        )
        for path in opened_or_closed.union(all_within(snapshot.opened, places)):
            self._require_same_skills_for(path)
        self._check_again()
        # Opening or closing a file can change the URI that its diagnostics go to.
        return self._result | {self._disk.real(path) for path in edited if snapshot.is_checked(path)}

    def _overlay(self, path: str, text: str | None) -> bool:
        """Whether that changes what is read."""
        before = self._disk.read(path)
        self._disk.overlay(path, text)
        after = self._disk.read(path)
        return (before.text, before.data, before.unreadable) != (after.text, after.data, after.unreadable)

    def _find_entries(self, events: Collection[str], opened_or_closed: set[str]) -> dict[str, bool]:
        """The entries, on disk or as a buffer. The value is true for a plain file that is no skill."""
        if not (events or opened_or_closed):
            return {}
        saved_or_not = self._snapshot.note_never_saved()
        # An editor may open a new file before it reports it.
        unknown = [path for path in opened_or_closed if not self._snapshot.is_checked(path)]
        # Stamped before they are listed, so that polling still finds what changes in between.
        for path in events:
            self._disk.restamp(path)
        entries = self._disk.list_again([*events, *unknown], saved_or_not)
        for entry in entries:
            self._dependent.update(self._disk.name_readers.of(name_of(entry).lower()))
        return entries

    def _split_entries(self, entries: dict[str, bool]) -> tuple[list[str], set[str]]:
        """The places in which skills may have come or gone, and the entries that cannot mean that."""
        moved = {
            entry for entry, is_resource in entries.items() if not is_resource and self._is_relevant(entry)
        }
        if not moved:
            return [], set(entries)
        _require(self._snapshot.is_complete)
        places = places_of(moved, self._snapshot.workspace.layout, self._snapshot.folders)
        return places, entries.keys() - moved

    def _is_relevant(self, entry: str) -> bool:
        """In a folder that is only a parent of the workspace, such as the home folder, few names matter."""
        snapshot, folder, name = self._snapshot, parent(entry), name_of(entry)
        if name.startswith(".") or name.endswith((".toml", ".json")) or snapshot.is_in_a_root(folder):
            return True
        if any(is_within(folder, top) for top in snapshot.folders):
            return True
        below = [path for path in (*snapshot.folders, *snapshot.opened) if is_within(path, folder)]
        return not below or any(is_within(path, entry) for path in below)

    def _apply_moves(self, places: list[str]) -> None:
        snapshot, checker = self._snapshot, self._checker
        # What is checked only because it is open is not found by a walk.
        outside = [checker.files[real].path for real in snapshot.outside_workspace]
        _require(not all_within(outside, places) and not all_within(places, set(map(parent, outside))))
        _require(len(places) <= self._max_skills)
        moves = follow(places, snapshot.workspace, self._disk, snapshot.folders)
        _require(len(moves.reals) <= self._max_skills and moves.reals.isdisjoint(snapshot.outside_workspace))
        old_files = [checker.files[real] for real in moves.reals if real in checker.files]
        # The skill sets in use decide which manifests, subagents and settings are checked.
        old_sets = _sets_with_settings(old_files)
        _require(_sets_with_settings(moves.files) <= checker.cross_checks.keys())
        for file in old_files:
            self._result |= snapshot.remove(file.real)
        for skill_set, reals in moves.by_set.items():
            checker.note_moves(skill_set, reals)
        for real in moves.reals:
            checker.forget(real)
        for file in moves.files:
            # If no other skill has this baseline, a change to it would go unnoticed.
            with self._disk.reading_for(LAYOUT):
                snapshot.baselines.at(file.context.baseline_path)
            self._result |= snapshot.examine(file)
        _require(all(checker.cross_checks[skill_set].has_any_of(checker.files) for skill_set in old_sets))
        self._dependent = (self._dependent | moves.dependent) - moves.reals
        self._forget_summaries(self._dependent)

    def _apply_changes(self, files: set[str], folders: set[str]) -> None:
        """These files have changed, come or gone, and so these folders have other names in them."""
        disk = self._disk
        readers = {real: set(disk.readers.of(real)) for real in map(disk.real, files | folders)}
        for real in map(disk.real, files):
            readers[real].update(disk.askers.of(real))
        for real, own_readers in readers.items():
            candidates = self._checker.forget(real)
            _require(bool(candidates) or LAYOUT not in own_readers)
            old_names = self._names_of(candidates)
            self._neighbours.forget(real)
            for name in self._names_of(candidates) - old_names:
                self._dependent.update(disk.name_readers.of(name))
            # A skill that only refers to another loads as it did, whatever that one now says.
            if not self._checker.is_skill(real):
                self._forget_summaries(own_readers)
            self._changed.add(real)
            self._dependent |= own_readers
        self._result.update(disk.real(path) for path in files | folders if path in disk.stamps)

    def _names_of(self, candidates: Iterable[Candidate]) -> set[str]:
        return {name for candidate in candidates for name in self._neighbours.names_of(candidate)}

    def _forget_summaries(self, skills: set[str]) -> None:
        for real in skills:
            self._neighbours.forget_summary(real)

    def _require_same_skills_for(self, path: str) -> None:
        """Opening or closing a file outside the workspace changes which skills are checked."""
        snapshot = self._snapshot
        with self._disk.reading_for(LAYOUT):
            skills = {file.real for file in snapshot.skills_of([path])}
        if path in snapshot.opened:
            _require(skills <= self._checker.files.keys())
        else:
            _require(snapshot.outside_workspace.isdisjoint([*skills, self._disk.real(path)]))

    def _check_again(self) -> None:
        """As much as can be done at once. The rest is left for `Snapshot.settle_part`."""
        snapshot, checker = self._snapshot, self._checker
        stale = now = {real for real in self._changed | self._dependent if real in checker.files}
        if len(stale) > _MAX_SKILLS_AT_ONCE:
            urgent = snapshot.open_files | (
                self._changed if len(self._changed) <= _MAX_SKILLS_AT_ONCE else set()
            )
            now = stale & urgent
            snapshot.stale |= stale
        for real in now:
            self._result |= snapshot.examine(checker.files[real])
        unsettled = sum(checker.cross_checks[skill_set].size for skill_set in checker.unsettled)
        if unsettled <= _MAX_CATALOG_SIZE_AT_ONCE:
            self._result |= snapshot.settle()
            return
        with self._disk.reading_for(LAYOUT):
            for real in now | (self._result & snapshot.open_files & checker.files.keys()):
                self._result |= checker.settle_collisions(real)


def _require(condition: bool) -> None:
    if not condition:
        raise NeedsNewSnapshot


def _outside(paths: Iterable[str], places: Collection[str]) -> set[str]:
    paths = set(paths)
    return paths.difference(all_within(paths, places))


def _sets_with_settings(files: Iterable[SkillFile]) -> set[SkillSet]:
    """Those of agents' roots, and those of libraries whose target has settings that it cannot use."""
    assignments = (assignment for file in files for assignment in file.assignments)
    return {
        one.skill_set
        for one in assignments
        if one.candidate.root.scope != "loose" or one.skill_set.env.faults
    }
