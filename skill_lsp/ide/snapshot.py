"""What `check --user` would find, kept up to date while files change but the set of skills does not."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import home_folder, is_within, lineage, name_of, parent
from skill_lsp.ide.disks import LAYOUT, PartialDisk, TrackedDisk
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.other_files import findings_in
from skill_lsp.resolver.config import CONFIG_FILES
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.results import Results
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.registry import STANDARD, field_readers
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple

# More work than this would be felt while typing, so it waits for a pause or for a new snapshot.
_MAX_ENTRIES_AT_ONCE = 500
_MAX_SKILLS_AT_ONCE = 50

_log = logging.getLogger(__name__)


class Inputs(NamedTuple):
    folders: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()
    # Each open file's text, or None where it is to be read from disk.
    texts: Mapping[str, str | None] = {}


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
            if isinstance(self.disk, PartialDisk):
                self.checker.sees_all = not any(map(self._is_in_a_root, self.disk.trimmed))
            self.settle()
            self._track_agent_configs()
            if self.is_complete:
                # The first edit would have to wait for these.
                for cross_check in self.checker.cross_checks.values():
                    cross_check.rivals()
                for file in files.values():
                    if file.assignments:
                        self.results.neighbours.naming_text(file.assignments[0].candidate)
        return self

    def update(
        self, texts: Mapping[str, str | None], edited: Iterable[str], events: Collection[str]
    ) -> set[str] | None:
        """The files that changed, and those whose findings may have. None if it takes a new snapshot."""
        changed = self._take_events(events)
        if changed is None:
            return None
        files = set()
        for path in edited:
            before = self.disk.read(path)
            self.disk.overlay(path, texts.get(path))
            if (path in texts) != (path in self._open) and not self._open_or_close(path):
                return None
            after = self.disk.read(path)
            if (before.text, before.data, before.unreadable) != (after.text, after.data, after.unreadable):
                changed.add(path)
            # Opening or closing a file can change the URI that its diagnostics go to.
            if self.is_checked(path):
                files.add(self.disk.real(path))
        stale = self._skills_depending_on(changed)
        if stale is None or len(stale) > _MAX_SKILLS_AT_ONCE:
            return None
        reals = set(map(self.disk.real, changed))
        # A skill that only refers to another loads as it did, whatever that one now says.
        are_all_skills = all(real in self.checker.files and self.checker.is_skill(real) for real in reals)
        for real in reals if are_all_skills else reals | stale:
            self.results.neighbours.forget(real)
        names = self._names_of(stale)
        for real in stale:
            files |= self._examine(self.checker.files[real])
        if names != self._names_of(stale):
            for real in self._with_unknown_skills() - stale:
                files |= self._examine(self.checker.files[real])
        files.update(self.disk.real(path) for path in changed if path in self.disk.stamps)
        waiting = sum(self.checker.cross_checks[skill_set].size for skill_set in self.checker.unsettled)
        if waiting <= _MAX_ENTRIES_AT_ONCE:
            return files | self.settle()
        with self.disk.reading_for(LAYOUT):
            for real in stale:
                files |= self.checker.settle_collisions(real)
        return files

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
            or any(reader != LAYOUT for reader in self.disk.readers.get(real, ()))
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

    def _names_of(self, skills: Iterable[str]) -> set[tuple[str, str]]:
        reports = ((real, self.checker.reports.get(real)) for real in skills)
        return {(real, one.name) for real, report in reports if report for one in report.summaries if one}

    def _with_unknown_skills(self) -> set[str]:
        """A new name in any skill may be the one that these files lack."""
        return {
            real
            for real, report in self.checker.reports.items()
            if any(finding.rule == "unknown-skill" for finding in report.findings)
        }

    def _take_events(self, events: Collection[str]) -> set[str] | None:
        """The paths that changed on disk, or None if that may change which skills there are."""
        entries = self.disk.list_again(events)
        if any(self._affects_layout(entry) for entry, is_resource in entries.items() if not is_resource):
            return None
        if events and self._never_saved != self._find_never_saved():
            return None
        for path in events:
            self.disk.restamp(path)
        # A folder counts as changed only if its list of names has.
        return {*(path for path in events if not os.path.isdir(path)), *entries, *map(parent, entries)}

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
        return {step for path in self._open for step in lineage(path) if not os.path.lexists(step)}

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

    def _open_or_close(self, path: str) -> bool:
        """False if that changes which skills are checked."""
        if not (self.is_complete and os.path.lexists(path)):
            return False
        self._open ^= {path}
        with self.disk.reading_for(LAYOUT):
            skills = {file.real for file in self._skills_of([path])}
        if path in self._open:
            return skills <= self.checker.files.keys()
        return skills.isdisjoint(self._outside_workspace)

    def _skills_depending_on(self, changed: Iterable[str]) -> set[str] | None:
        """None if the layout depends on one of the paths."""
        self._track_agent_configs()
        skills = set()
        for path in changed:
            real = self.disk.real(path)
            readers = self.disk.readers.get(real, set())
            is_candidate = self.checker.forget(real)
            if LAYOUT in readers and not is_candidate:
                return None
            skills |= {real, *readers}
        return skills & self.checker.files.keys()

    def _track_agent_configs(self) -> None:
        """The layout keeps what it has read of these, whichever skill was the first to ask."""
        new = self.workspace.layout.agent_configs.paths - self._agent_configs
        self._agent_configs |= new
        with self.disk.reading_for(LAYOUT):
            for path in new:
                self.disk.depend_on(path)

    def _examine(self, file: SkillFile) -> set[str]:
        """Gives the files in which the skill has findings, or had them."""
        before = self._other_files_of(file.real)
        try:
            with self.disk.reading_for(file.real):
                self.checker.examine(file)
        except Exception:
            # A bug that one skill triggers must not cost the others their diagnostics.
            _log.exception("Could not check %s", file.path)
        after = self._other_files_of(file.real)
        for real in before - after:
            self._reporters[real].remove(file.real)
        for real in after:
            self._reporters.setdefault(real, set()).add(file.real)
        return {file.real, *before, *after}

    def _other_files_of(self, skill: str) -> set[str]:
        report = self.checker.reports.get(skill)
        findings = report.findings if report else []
        return {self.disk.real(finding.path) for finding in findings if finding.is_in_other_file}

    def _find_findings_of_no_skill(self) -> Iterator[Finding]:
        for finding in self.checker.findings_on_other_files():
            # Opened now, so that a change to the baseline is noticed, and an error in it reported.
            self.baselines.at(self.workspace.layout.at(parent(finding.path)).baseline_path)
            yield finding
        for path, error in self.baselines.errors.items():
            problems = [(error.fault.costing("rejects"), STANDARD)]
            yield from findings_in(Document(path, ""), problems, self.workspace.layout)
