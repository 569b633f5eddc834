"""What `check --user` would find in the editor's workspace. `update.py` keeps it up to date."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import home_folder, is_within, lineage, name_of, parent
from skill_lsp.ide.compact import compact, share_commands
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
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.registry import STANDARD, field_readers
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple

_SKILLS_PER_PART = 10
# While indexing, only neighbouring skills share files.
_FILES_BETWEEN_DROPS = 50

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
        self.folders = inputs.folders
        self.opened = set(inputs.texts)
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
        self.outside_workspace: set[str] = set()
        # The skills that wait to be examined again, because too many depended on one change.
        self.stale: set[str] = set()
        # For each script, reference or manifest, the skills that report findings in it, and the reverse.
        self._reporters: dict[str, set[str]] = {}
        self._reported_by: dict[str, set[str]] = {}
        # By file, the findings that belong to no skill, such as those in a config.
        self._unowned_findings: dict[str, list[Finding]] = {}

    def fill(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> "Snapshot":
        with self.disk.reading_for(LAYOUT):
            files = {f.real: f for f in self._files_in(self.folders if self.is_complete else ())}
            outside = {f.real: f for f in self.skills_of(self.opened) if f.real not in files}
            self.outside_workspace, files = set(outside), files | outside
            for done, file in enumerate(files.values()):
                on_progress(done, len(files))
                self.baselines.at(file.context.baseline_path)
                self.examine(file)
                if self.is_complete and file.assignments:
                    # The first request would have to read every file again for this.
                    self.workspace.neighbours.naming_text(file.assignments[0].candidate)
                if done % _FILES_BETWEEN_DROPS == 0:
                    self.disk.drop_documents()
            if isinstance(self.disk, PartialDisk):
                self.checker.sees_all = not any(map(self.is_in_a_root, self.disk.trimmed))
            self.settle()
            self.track_agent_configs()
            if self.is_complete:
                # The lists of all files are seldom needed again. The first edit would wait for the rivals.
                for skill_set, cross_check in self.checker.cross_checks.items():
                    skill_set.forget()
                    share_commands(cross_check.entries.values())
                    cross_check.rivals()
        return self

    @property
    def is_settled(self) -> bool:
        return not (self.stale or self.checker.unsettled)

    def settle_part(self) -> set[str]:
        """A little of the work that an update has left. Gives the files whose findings may have changed."""
        if not self.stale:
            return self.settle(max_sets=1)
        skills = [self.stale.pop() for _ in range(min(len(self.stale), _SKILLS_PER_PART))]
        return {real for skill in skills for real in self.examine(self.checker.files[skill])}

    def settle(self, max_sets: int | None = None) -> set[str]:
        """Run the rules across files, and give the files whose findings may have changed."""
        with self.disk.reading_for(LAYOUT):
            skills = self.checker.settle(list(self.checker.unsettled)[:max_sets])
            before, after = self._unowned_findings, dict[str, list[Finding]]()
            for finding in self._find_unowned_findings():
                after.setdefault(self.disk.real(finding.path), []).append(finding)
        self._unowned_findings = after
        return skills | {real for real in {*before, *after} if before.get(real) != after.get(real)}

    @property
    def files(self) -> set[str]:
        """All that may have findings."""
        return {*self.checker.files, *self._reporters, *self._unowned_findings}

    @property
    def skills(self) -> dict[str, SkillFile]:
        return {real: file for real, file in self.checker.files.items() if self.checker.is_skill(real)}

    @property
    def open_files(self) -> set[str]:
        return set(map(self.disk.real, self.opened))

    def is_checked(self, path: str) -> bool:
        """Whether the file is a skill or a config, has findings, or is read to check a skill."""
        real = self.disk.real(path)
        return (
            self.checker.is_skill(real)
            or (real in self.checker.files and bool(self.checker.files[real].readers))
            or name_of(path) in CONFIG_FILES
            or real in self._unowned_findings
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
        for finding in self._unowned_findings.get(real, ()):
            context = self.workspace.layout.at(parent(finding.path))
            by_baseline.setdefault(context.baseline_path, {})[finding] = None
        return {
            finding: reporters.get(finding)
            for baseline, findings in by_baseline.items()
            for finding in self.baselines.unaccepted(baseline, list(findings))
        }

    def note_never_saved(self) -> set[str]:
        """Gives the paths that have started or ceased to exist only as a buffer."""
        before, self._never_saved = self._never_saved, self._find_never_saved()
        return before ^ self._never_saved

    def _find_never_saved(self) -> set[str]:
        """The files and folders that exist only as a buffer. No listing changes when they are saved."""
        return {step for path in self.opened for step in lineage(path) if not os.path.lexists(step or "/")}

    def is_in_a_root(self, folder: str) -> bool:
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

    def skills_of(self, opened: Iterable[str]) -> list[SkillFile]:
        """The skills and manifests that the files are, or belong to. An open folder must not start a walk."""
        paths = [path for path in sorted(opened) if not os.path.isdir(path + "/")]
        skills = self.workspace.files_named(paths)
        return skills + self.workspace.manifests_for(paths, skills)

    def track_agent_configs(self) -> None:
        """The layout keeps what it has read of these, whichever skill was the first to ask."""
        new = self.workspace.layout.agent_configs.paths - self._agent_configs
        self._agent_configs |= new
        with self.disk.reading_for(LAYOUT):
            for path in new:
                self.disk.depend_on(path)

    def examine(self, file: SkillFile) -> set[str]:
        """Gives the files in which the skill has findings, or had them."""
        self.stale.discard(file.real)
        try:
            with self.disk.reading_for(file.real, [file.path, *(one.path for one in file.candidates)]):
                self.checker.record(file, compact(examine(self.workspace, file)))
        except Exception:
            # A bug that one skill triggers must not cost the others their diagnostics.
            _log.exception("Could not check %s", file.path)
        return self._note_reported_files(file.real)

    def remove(self, skill: str) -> set[str]:
        """Gives the files in which it had findings."""
        self.stale.discard(skill)
        self.checker.remove(skill)
        return self._note_reported_files(skill)

    def _note_reported_files(self, skill: str) -> set[str]:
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

    def _find_unowned_findings(self) -> Iterator[Finding]:
        for finding in self.checker.findings_on_other_files():
            # Opened now, so that a change to the baseline is noticed, and an error in it reported.
            self.baselines.at(self.workspace.layout.at(parent(finding.path)).baseline_path)
            yield finding
        for path, error in self.baselines.errors.items():
            problems = [(error.fault.costing("rejects"), STANDARD)]
            yield from findings_in(Document(path, ""), problems, self.workspace.layout)
