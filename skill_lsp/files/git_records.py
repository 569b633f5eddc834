"""What git records about single files. It is asked only when a finding depends on the answer."""

import os
from collections.abc import Callable
from functools import cache

from skill_lsp.files.git import ignored_paths, index_of, is_repository, line_ends_in_index, tracked_modes
from skill_lsp.files.paths import is_within, lineage, parent

_EXECUTABLE, _NOT_EXECUTABLE, _LINK = "100755", "100644", "120000"
# An index of about 20,000 files. A larger one takes too long to list whole.
_MAX_INDEX_BYTES = 2_000_000


class _Repository:
    """As of one state of its index."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.index = index_of(top)
        self.state = _state_of(self.index)
        self._modes: dict[str, dict[str, str]] = {}

    def mode(self, real: str) -> str | None:
        if self.state is None:
            return None
        folder = self.top if self.state[0] <= _MAX_INDEX_BYTES else parent(real)
        if folder not in self._modes:
            self._modes[folder] = tracked_modes(self.top, folder)
        return self._modes[folder].get(real)


class GitRecords:
    """Files are known by their real paths."""

    def __init__(self, depend_on: Callable[[str], None], *, files_may_change: bool = True) -> None:
        self._depend_on = depend_on
        # One answer covers a whole folder, but says nothing of a file that is made later.
        self._ignored_paths = ignored_paths if files_may_change else cache(ignored_paths)
        self._is_repository = is_repository if files_may_change else cache(is_repository)
        self._repositories: dict[str, _Repository] = {}
        self._tops: dict[str, str | None] = {}
        self._ignored: dict[str, bool] = {}

    def is_executable(self, real: str) -> bool:
        return self._mode(real) == _EXECUTABLE

    def is_not_executable(self, real: str) -> bool:
        return self._mode(real) == _NOT_EXECUTABLE

    def is_link(self, path: str) -> bool:
        """The folder in `path` is real."""
        return self._mode(path) == _LINK

    def _mode(self, real: str) -> str | None:
        """None if git does not track the file."""
        repository = self._repository_of(real)
        if repository is None:
            return None
        self._depend_on(repository.index)
        return repository.mode(real)

    def is_ignored(self, real: str, project: str) -> bool:
        """Outside a repository, the ignore files in `project` count."""
        repository = self._repository_of(real)
        if repository and repository.mode(real):
            return False
        if real not in self._ignored:
            top = repository.top if repository else project
            steps = [step for step in lineage(real) if is_within(parent(step), top)]
            has_rules = repository or any(os.path.isfile(f"{parent(step)}/.gitignore") for step in steps)
            # Git names an ignored folder in place of its files, and only if the question covers that folder.
            ignored = self._ignored_paths(top, steps[-1]) if steps and has_rules else ()
            self._ignored[real] = any(step in ignored for step in steps)
        return self._ignored[real]

    def has_added_crlf(self, real: str) -> bool:
        """Whether the file's lines end in LF in the repository, whatever they do in this checkout."""
        repository = self._repository_of(real)
        return repository is not None and line_ends_in_index(repository.top, real) == "lf"

    def _repository_of(self, real: str) -> _Repository | None:
        folder = parent(real)
        if folder not in self._tops:
            self._tops[folder] = next(filter(self._is_repository, lineage(folder)), None)
        top = self._tops[folder]
        if top is None:
            return None
        known = self._repositories.get(top)
        if known is None or known.state != _state_of(known.index):
            known = self._repositories[top] = _Repository(top)
        return known


def _state_of(index: str) -> tuple[int, int, int] | None:
    """Its size comes first."""
    try:
        status = os.stat(index)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ino
