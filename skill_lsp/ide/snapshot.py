"""What `check --user` would find, kept up to date while skills change, come and go."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import all_within, home_folder, is_within, lineage, name_of, parent
from skill_lsp.ide.compact import compact, share_commands
from skill_lsp.ide.moves import follow, places_of
from skill_lsp.ide.partial_disk import PartialDisk
from skill_lsp.ide.tracked_disk import LAYOUT, TrackedDisk
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.examine import examine
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.other_files import findings_in
from skill_lsp.resolver.config import CONFIG_FILES
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.results import Results
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.registry import STANDARD, field_readers
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple

# More work than this would be felt while typing, so it waits for a pause or for a new snapshot.
_MAX_ENTRIES_AT_ONCE = 500
_MAX_SKILLS_AT_ONCE = 50
# In a large workspace, a new snapshot takes so long that this share of the skills is worth a short wait.
_MAX_SHARE_AT_ONCE = 0.01
# While indexing, only neighbouring skills share files.
_FILES_BETWEEN_DROPS = 50

_log = logging.getLogger(__name__)


class Inputs(NamedTuple):
    folders: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()
    # Each open file's text, or None where it is to be read from disk.
    texts: Mapping[str, str | None] = {}


class _Work:
    """What one update has led to so far. Files are known by their real paths."""

    def __init__(self) -> None:
        # The skills that have to be examined again.
        self.stale: set[str] = set()
        # The files that changed, and those whose findings may have.
        self.files: set[str] = set()


def fresh_layout(folders: Sequence[str], disk: Disk | None = None) -> Layout:
    return Layout(disk or Disk(), folders, home_folder(), os.environ)


class Snapshot:
    """Files and skills are known by their real paths."""

    def __init__(self, inputs: Inputs, *, is_complete: bool) -> None:
        """A partial one checks only the open skills, and takes no longer in a large workspace."""
        self.is_complete = is_complete
        self.disk = TrackedDisk() if is_complete else PartialDisk(inputs.texts)
        self._folders = inputs.folders
        self._open = set(inputs.texts)
        self._never_saved = self._find_never_saved()
        for path, text in inputs.texts.items():
            self.disk.overlay(path, text)
        with self.disk.reading_for(LAYOUT):
            layout = fresh_layout(inputs.folders, self.disk)
        self.workspace = Workspace(layout, inputs.targets, "chosen in the editor's settings")
        if isinstance(self.disk, PartialDisk):
            self.workspace.partly_listed = self.disk.trimmed
        self.checker = Checker(self.workspace)
        self.results = Results(self.workspace)
        self.baselines = Baselines(self.disk)
        self._agent_configs: set[str] = set()
        # The skills that are checked only because one of their files is open.
        self._outside_workspace: set[str] = set()
        # For each script, reference or manifest, the skills that report findings in it.
        self._reporters: dict[str, set[str]] = {}
        self._reported_by: dict[str, set[str]] = {}
        # By file, the findings that belong to no skill, such as those in a config.
        self._findings_of_no_skill: dict[str, list[Finding]] = {}

    def fill(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> "Snapshot":
        with self.disk.reading_for(LAYOUT):
            files = {f.real: f for f in self._files_in(self._folders if self.is_complete else ())}
            outside = {f.real: f for f in self._skills_of(self._open) if f.real not in files}
            self._outside_workspace, files = set(outside), files | outside
            for done, file in enumerate(files.values()):
                on_progress(done, len(files))
                self.baselines.at(file.context.baseline_path)
                self._examine(file)
                if self.is_complete and file.assignments:
                    # The first request would have to read every file again for this.
                    self.workspace.neighbours.naming_text(file.assignments[0].candidate)
                if done % _FILES_BETWEEN_DROPS == 0:
                    self.disk.drop_documents()
            if isinstance(self.disk, PartialDisk):
                self.checker.sees_all = not any(map(self._is_in_a_root, self.disk.trimmed))
            self.settle()
            self._track_agent_configs()
            if self.is_complete:
                # The lists of all files are seldom needed again. The first edit would wait for the rivals.
                for skill_set, cross_check in self.checker.cross_checks.items():
                    skill_set.forget()
                    share_commands(cross_check.entries.values())
                    cross_check.rivals()
        return self

    def update(
        self, texts: Mapping[str, str | None], edited: Collection[str], events: Collection[str]
    ) -> set[str] | None:
        """The files that changed, and those whose findings may have. None if it takes a new snapshot."""
        opened_or_closed = {path for path in edited if (path in texts) != (path in self._open)}
        if opened_or_closed and not self.is_complete:
            return None
        self._open ^= opened_or_closed
        changed = {path for path in edited if self._overlay(path, texts.get(path))}
        entries = self._find_entries(events, opened_or_closed)
        moved = {
            entry for entry, is_resource in entries.items() if not is_resource and self._affects_layout(entry)
        }
        places = places_of(moved, self.workspace.layout, self._folders) if moved else []
        if places is None or (places and not self.is_complete):
            return None
        # A folder counts as changed only if its list of names has.
        changed.update(path for path in events if not os.path.isdir(path))
        changed.update(entries.keys() - moved)
        changed.difference_update(all_within(changed, places))
        relisted = set(map(parent, entries.keys() - moved))
        relisted.difference_update(all_within(relisted, places))
        work = _Work()
        for entry in entries:
            work.stale.update(self.disk.name_readers.of(name_of(entry).lower()))
        if not (
            self._take_moves(places, work)
            and self._take_changes(changed, relisted, work)
            and self._has_skills_of(opened_or_closed | set(all_within(self._open, places)))
        ):
            return None
        for real in work.stale:
            work.files |= self._examine(self.checker.files[real])
        # Opening or closing a file can change the URI that its diagnostics go to.
        work.files.update(self.disk.real(path) for path in edited if self.is_checked(path))
        waiting = sum(self.checker.cross_checks[skill_set].size for skill_set in self.checker.unsettled)
        if waiting <= _MAX_ENTRIES_AT_ONCE:
            return work.files | self.settle()
        with self.disk.reading_for(LAYOUT):
            for real in work.stale:
                work.files |= self.checker.settle_collisions(real)
        return work.files

    def settle(self, max_sets: int | None = None) -> set[str]:
        """Run the rules across files, and give the files whose findings that may have changed."""
        with self.disk.reading_for(LAYOUT):
            skills = self.checker.settle(list(self.checker.unsettled)[:max_sets])
            before, after = self._findings_of_no_skill, dict[str, list[Finding]]()
            for finding in self._find_findings_of_no_skill():
                after.setdefault(self.disk.real(finding.path), []).append(finding)
        self._findings_of_no_skill = after
        return skills | {real for real in {*before, *after} if before.get(real) != after.get(real)}

    @property
    def files(self) -> set[str]:
        """All that may have findings."""
        return {*self.checker.files, *self._reporters, *self._findings_of_no_skill}

    @property
    def open_files(self) -> set[str]:
        return set(map(self.disk.real, self._open))

    def is_checked(self, path: str) -> bool:
        """Whether the file is a skill or a config, has findings, or is read to check a skill."""
        real = self.disk.real(path)
        return (
            self.checker.is_skill(real)
            or (real in self.checker.files and bool(self.checker.files[real].readers))
            or name_of(path) in CONFIG_FILES
            or real in self._findings_of_no_skill
            or any(
                reader != LAYOUT for reader in chain(self.disk.readers.of(real), self.disk.askers.of(real))
            )
        )

    def skills_reporting_in(self, real: str) -> list[str]:
        return sorted(
            skill for skill in {real, *self._reporters.get(real, ())} if skill in self.checker.files
        )

    def findings_in(self, path: str) -> dict[Finding, str | None]:
        """Those that no baseline accepts, each once, and with a skill that reports it if there is one."""
        real = self.disk.real(path)
        reporters: dict[Finding, str | None] = {}
        by_baseline: dict[str, dict[Finding, None]] = {}
        for skill in self.skills_reporting_in(real):
            own = by_baseline.setdefault(self.checker.files[skill].context.baseline_path, {})
            for finding in self.checker.findings(skill):
                if (self.disk.real(finding.path) if finding.is_in_other_file else skill) == real:
                    finding = self._faded_only_if_unused(skill, finding)
                    own[finding] = None
                    reporters.setdefault(finding, skill)
        for finding in self._findings_of_no_skill.get(real, ()):
            context = self.workspace.layout.at(parent(finding.path))
            by_baseline.setdefault(context.baseline_path, {})[finding] = None
        return {
            finding: reporters.get(finding)
            for baseline, findings in by_baseline.items()
            for finding in self.baselines.unaccepted(baseline, list(findings))
        }

    def _overlay(self, path: str, text: str | None) -> bool:
        """Whether that changes what is read."""
        before = self.disk.read(path)
        self.disk.overlay(path, text)
        after = self.disk.read(path)
        return (before.text, before.data, before.unreadable) != (after.text, after.data, after.unreadable)

    def _find_entries(self, events: Collection[str], opened_or_closed: set[str]) -> dict[str, bool]:
        """What has come or gone, on disk or as a buffer. See `TrackedDisk.list_again`."""
        if not (events or opened_or_closed):
            return {}
        before, self._never_saved = self._never_saved, self._find_never_saved()
        saved_or_not = before ^ self._never_saved
        # An editor may open a new file before it reports it.
        unknown = [path for path in opened_or_closed if not self.is_checked(path)]
        entries = self.disk.list_again([*events, *saved_or_not, *unknown])
        for path in events:
            self.disk.restamp(path)
        return entries | dict.fromkeys(saved_or_not, False)

    def _take_moves(self, places: list[str], work: _Work) -> bool:
        """Files have come or gone at or below these paths. False if it takes a new snapshot."""
        if not places:
            return True
        checker = self.checker
        outside = [checker.files[real].path for real in self._outside_workspace]
        is_outside = any(is_within(place, parent(path)) for place in places for path in outside)
        if is_outside or all_within(outside, places) or len(places) > self._max_skills_at_once:
            return False
        self._track_agent_configs()
        moves = follow(places, self.workspace, self.disk, self._folders)
        if moves is None or len(moves.reals) > self._max_skills_at_once:
            return False
        old_files = [checker.files[real] for real in moves.reals if real in checker.files]
        # The skill sets in use decide which manifests, subagents and settings are checked.
        old_sets, new_sets = _sets_with_settings(old_files), _sets_with_settings(moves.files)
        if not (new_sets <= checker.cross_checks.keys() and moves.reals.isdisjoint(self._outside_workspace)):
            return False
        for file in old_files:
            checker.remove(file.real)
            work.files |= self._note_reported_files(file.real)
        for skill_set, reals in moves.by_set.items():
            checker.note_moves(skill_set, reals)
        for real in moves.reals:
            checker.forget(real)
        for file in moves.files:
            work.files |= self._examine(file)
        work.stale = {real for real in (work.stale | moves.stale) - moves.reals if real in checker.files}
        for real in work.stale:
            self.workspace.neighbours.forget(real)
        return all(checker.cross_checks[skill_set].has_any_of(checker.files) for skill_set in old_sets)

    def _take_changes(self, changed: set[str], relisted: set[str], work: _Work) -> bool:
        """These files, and these folders' lists of names, have changed. False if it takes a new snapshot."""
        self._track_agent_configs()
        checker, neighbours = self.checker, self.workspace.neighbours
        reals, stale = set(map(self.disk.real, changed | relisted)), set[str]()
        askers = {real: self.disk.askers.of(real) for real in map(self.disk.real, changed)}
        for real in reals:
            readers, candidates = {*self.disk.readers.of(real), *askers.get(real, ())}, checker.forget(real)
            if LAYOUT in readers and not candidates:
                return False
            stale.update([real], readers)
            old_names = {name for candidate in candidates for name in neighbours.names_of(candidate)}
            neighbours.forget(real)
            for name in {
                name for candidate in candidates for name in neighbours.names_of(candidate)
            } - old_names:
                stale.update(self.disk.name_readers.of(name))
        stale = {real for real in stale if real in checker.files}
        # A skill that only refers to another loads as it did, whatever that one now says.
        if not all(map(checker.is_skill, reals)):
            for real in stale:
                neighbours.forget(real)
        work.stale = {real for real in work.stale | stale if real in checker.files}
        work.files.update(self.disk.real(path) for path in changed | relisted if path in self.disk.stamps)
        return len(work.stale) <= self._max_skills_at_once

    @property
    def _max_skills_at_once(self) -> float:
        return max(_MAX_SKILLS_AT_ONCE, _MAX_SHARE_AT_ONCE * len(self.checker.files))

    def _affects_layout(self, entry: str) -> bool:
        """In a folder that is only a parent of the workspace, such as the home folder, few names matter."""
        folder, name = parent(entry), name_of(entry)
        if name.startswith(".") or name.endswith((".toml", ".json")) or self._is_in_a_root(folder):
            return True
        if any(is_within(folder, top) for top in self._folders):
            return True
        below = [path for path in (*self._folders, *self._open) if is_within(path, folder)]
        return not below or any(is_within(path, entry) for path in below)

    def _find_never_saved(self) -> set[str]:
        """The files and folders that exist only as a buffer. No listing changes when they are saved."""
        return {step for path in self._open for step in lineage(path) if not os.path.lexists(step or "/")}

    def _is_in_a_root(self, folder: str) -> bool:
        return any(
            is_within(folder, root.path)
            for skill_set in self.checker.cross_checks
            for root in skill_set.roots
        )

    def _faded_only_if_unused(self, skill: str, finding: Finding) -> Finding:
        """A field that one of the skill's targets ignores is still needed if another honours it."""
        if not finding.unnecessary:
            return finding
        readers = field_readers().get(finding.snippet.marked.of(finding.snippet.text), ())
        is_used = any(assignment.target in readers for assignment in self.checker.assignments(skill))
        return finding._replace(unnecessary=not is_used)

    def _files_in(self, folders: Sequence[str]) -> list[SkillFile]:
        skills = self.workspace.files_in(folders)
        return skills + self.workspace.manifests_for(folders, skills)

    def _skills_of(self, opened: Iterable[str]) -> list[SkillFile]:
        """The skills and manifests that the files are, or belong to. An open folder must not start a walk."""
        paths = [path for path in sorted(opened) if not os.path.isdir(path + "/")]
        skills = self.workspace.files_named(paths)
        return skills + self.workspace.manifests_for(paths, skills)

    def _has_skills_of(self, paths: Iterable[str]) -> bool:
        """For files that were opened, closed or moved: False if that changes which skills are checked."""
        for path in paths:
            with self.disk.reading_for(LAYOUT):
                skills = {file.real for file in self._skills_of([path])}
            if path in self._open:
                if not skills <= self.checker.files.keys():
                    return False
            elif not self._outside_workspace.isdisjoint([*skills, self.disk.real(path)]):
                return False
        return True

    def _track_agent_configs(self) -> None:
        """The layout keeps what it has read of these, whichever skill was the first to ask."""
        new = self.workspace.layout.agent_configs.paths - self._agent_configs
        self._agent_configs |= new
        with self.disk.reading_for(LAYOUT):
            for path in new:
                self.disk.depend_on(path)

    def _examine(self, file: SkillFile) -> set[str]:
        """Gives the files in which the skill has findings, or had them."""
        try:
            with self.disk.reading_for(file.real):
                self.checker.record(file, compact(examine(self.workspace, file)))
        except Exception:
            # A bug that one skill triggers must not cost the others their diagnostics.
            _log.exception("Could not check %s", file.path)
        return self._note_reported_files(file.real)

    def _note_reported_files(self, skill: str) -> set[str]:
        """Gives the files in which the skill has findings, or had them."""
        report = self.checker.reports.get(skill)
        findings = report.findings if report else []
        before = self._reported_by.pop(skill, set())
        after = {self.disk.real(finding.path) for finding in findings if finding.is_in_other_file}
        if after:
            self._reported_by[skill] = after
        for real in before - after:
            self._reporters[real].remove(skill)
        for real in after:
            self._reporters.setdefault(real, set()).add(skill)
        return {skill, *before, *after}

    def _find_findings_of_no_skill(self) -> Iterator[Finding]:
        for finding in self.checker.findings_on_other_files():
            # Opened now, so that a change to the baseline is noticed, and an error in it reported.
            self.baselines.at(self.workspace.layout.at(parent(finding.path)).baseline_path)
            yield finding
        for path, error in self.baselines.errors.items():
            problems = [(error.fault.costing("rejects"), STANDARD)]
            yield from findings_in(Document(path, ""), problems, self.workspace.layout)


def _sets_with_settings(files: Iterable[SkillFile]) -> set[SkillSet]:
    """Those of agents' roots, and those of libraries whose target has settings that it cannot use."""
    assignments = (assignment for file in files for assignment in file.assignments)
    return {
        one.skill_set
        for one in assignments
        if one.candidate.root.scope != "loose" or one.skill_set.env.faults
    }
