"""What `check --user` would find, kept up to date for as long as only the contents of skills change."""

import logging
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import home_folder, is_within, lineage, name_of, parent
from skill_lsp.ide.disks import LAYOUT, Glimpse, TrackedDisk
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.other_files import findings_in
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.registry import STANDARD, field_readers
from skill_lsp.targets.target import Target

# More work than this would be felt while typing, so it is left to a pause or to a new snapshot.
_ENTRIES_AT_ONCE = 500
_FILES_AT_ONCE = 50

_log = logging.getLogger(__name__)


class Inputs(NamedTuple):
    folders: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()
    # Each open file's text, or None where the disk's bytes count.
    texts: Mapping[str, str | None] = {}


def fresh_layout(folders: Sequence[str], disk: Disk | None = None) -> Layout:
    return Layout(disk or Disk(), folders, home_folder(), os.environ)


class Snapshot:
    """Findings have an owner: a skill's real path, or that of a config file or folder that is at fault."""

    def __init__(self, inputs: Inputs, *, is_whole: bool) -> None:
        """One that is not whole has only the open files, and takes no longer in a large workspace."""
        self.is_whole = is_whole
        self.disk = TrackedDisk() if is_whole else Glimpse(inputs.texts)
        self._folders = inputs.folders
        self._open = set(inputs.texts)
        self._unsaved = self._find_unsaved()
        for path, text in inputs.texts.items():
            self.disk.overlay(path, text)
        with self.disk.reading_for(LAYOUT):
            layout = fresh_layout(inputs.folders, self.disk)
        self.workspace = Workspace(layout, inputs.targets, "chosen in the editor's settings")
        self.checker = Checker(self.workspace)
        # The skills that are checked only because they are open.
        self._guests: set[str] = set()
        self._baselines = Baselines(self.disk)
        self._remarks: dict[str, list[Finding]] = {}

    def fill(self, on_progress: Callable[[int, int], None] = lambda done, total: None) -> "Snapshot":
        with self.disk.reading_for(LAYOUT):
            files = {f.real: f for f in self.workspace.files_in(self._folders if self.is_whole else ())}
            guests = {f.real: f for f in self._files_at(self._open) if f.real not in files}
            self._guests, files = set(guests), files | guests
            for done, file in enumerate(files.values()):
                on_progress(done, len(files))
                self._baselines.at(file.context.baseline_path)
                self._examine(file)
            if isinstance(self.disk, Glimpse):
                self.checker.sees_all = not any(map(self._is_in_a_root, self.disk.trimmed))
            self.settle()
        return self

    def update(
        self, texts: Mapping[str, str | None], edited: Iterable[str], events: Collection[str]
    ) -> set[str] | None:
        """The owners whose findings may have changed, or None if it takes a new snapshot to tell."""
        entries = self.disk.list_again(events)
        if any(self._bears_on_layout(entry) for entry, is_resource in entries.items() if not is_resource):
            return None
        if events and self._unsaved != self._find_unsaved():
            return None
        changed, due = {*events, *map(parent, entries)}, set()
        for path in events:
            self.disk.restamp(path)
        for path in edited:
            before = self.disk.read(path)
            self.disk.overlay(path, texts.get(path))
            if (path in texts) != (path in self._open) and not self._open_or_close(path):
                return None
            after = self.disk.read(path)
            if (before.text, before.data, before.unreadable) != (after.text, after.data, after.unreadable):
                changed.add(path)
            due |= self.owners_of(path)
        stale = self._stale_skills(changed)
        if stale is None or len(stale) > _FILES_AT_ONCE:
            return None
        for real in stale:
            self._examine(self.checker.files[real])
        if sum(self.checker.cross_checks[one].size for one in self.checker.unsettled) <= _ENTRIES_AT_ONCE:
            return due | stale | self.settle()
        for real in stale:
            self.checker.settle_alone(real)
        return due | stale

    def settle(self, most_sets: int | None = None) -> set[str]:
        """Run the rules across files, and give the owners whose findings that changed."""
        with self.disk.reading_for(LAYOUT):
            changed = self.checker.settle(list(self.checker.unsettled)[:most_sets])
            for path in self.workspace.layout.agent_configs.paths - self.disk.stamps.keys():
                self.disk.depend_on(path)
            before, self._remarks = self._remarks, {}
            for finding in self._find_remarks():
                self._remarks.setdefault(self.disk.real(finding.path), []).append(finding)
        return changed | {o for o in {*before, *self._remarks} if before.get(o) != self._remarks.get(o)}

    @property
    def owners(self) -> set[str]:
        return {*self.checker.files, *self._remarks}

    def owners_of(self, path: str) -> set[str]:
        """Those that may have findings in the file."""
        owners = {self.disk.real(name) for name in (path, *self._skill_paths([path]))}
        readers = self.disk.readers.get(self.disk.real(path), ())
        return owners | {real for real in readers if real in self.checker.files}

    def findings(self, owner: str) -> list[Finding]:
        """Those that the baseline has not accepted."""
        file = self.checker.files.get(owner)
        own = (
            self._baselines.unaccepted(file.context.baseline_path, self.checker.findings(owner))
            if file
            else []
        )
        own = [self._unless_needed(owner, finding) if finding.unnecessary else finding for finding in own]
        return own + self._remarks.get(owner, [])

    def _bears_on_layout(self, entry: str) -> bool:
        """In a folder that only lies above the skills, such as the home folder, few names mean anything."""
        folder, name = parent(entry), name_of(entry)
        if name.startswith(".") or name.endswith((".toml", ".json")) or self._is_in_a_root(folder):
            return True
        ends = [*self._folders, *self._open]
        is_above = any(is_within(end, folder) for end in ends) and not any(
            is_within(end, entry) for end in ends
        )
        return not is_above or any(is_within(folder, top) for top in self._folders)

    def _find_unsaved(self) -> set[str]:
        """The files and folders that only a buffer makes. No listing changes when they are saved."""
        return {step for path in self._open for step in lineage(path) if not os.path.lexists(step)}

    def _is_in_a_root(self, folder: str) -> bool:
        return any(
            is_within(folder, root.path)
            for skill_set in self.checker.cross_checks
            for root in skill_set.roots
        )

    def _unless_needed(self, owner: str, finding: Finding) -> Finding:
        """A field that one of the file's targets ignores is not dead while another honours it."""
        readers = field_readers().get(finding.snippet.marked.of(finding.snippet.text), ())
        return finding._replace(
            unnecessary=not any(s.target in readers for s in self.checker.assignments(owner))
        )

    def _skill_paths(self, opened: Iterable[str]) -> list[str]:
        """An editor may open a folder too, and that must not set off a walk."""
        files = (path for path in sorted(opened) if not os.path.isdir(path + "/"))
        return [self.workspace.skill_path_for(path) for path in files]

    def _files_at(self, opened: Iterable[str]) -> list[SkillFile]:
        return self.workspace.files_in(self._skill_paths(opened))

    def _open_or_close(self, path: str) -> bool:
        """False if that changes which skills there are."""
        if not (self.is_whole and os.path.lexists(path)):
            return False
        self._open ^= {path}
        with self.disk.reading_for(LAYOUT):
            reals = {file.real for file in self._files_at([path])}
        return reals <= self.checker.files.keys() if path in self._open else not reals & self._guests

    def _stale_skills(self, changed: Iterable[str]) -> set[str] | None:
        stale = set()
        for path in changed:
            real = self.disk.real(path)
            readers = self.disk.readers.get(real, set())
            if not self.checker.forget(real) and LAYOUT in readers:
                return None
            if path in self.workspace.layout.agent_configs.paths:
                return None
            stale |= {real, *readers}
        return stale & self.checker.files.keys()

    def _examine(self, file: SkillFile) -> None:
        try:
            with self.disk.reading_for(file.real):
                self.checker.examine(file)
        except Exception:
            # A bug that one skill sets off must not cost the others their diagnostics.
            _log.exception("Could not check %s", file.path)

    def _find_remarks(self) -> Iterator[Finding]:
        layout = self.workspace.layout
        for finding in self.checker.findings_on_other_files():
            yield from self._baselines.unaccepted(layout.at(parent(finding.path)).baseline_path, [finding])
        for path, error in self._baselines.errors.items():
            yield from findings_in(Document(path, ""), [(error.fault.costing("rejects"), STANDARD)], layout)
