"""The files of a folder that are fit to give to someone else, and what is left out of them."""

import os
import re
import stat
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache

from skill_lsp.files.disk import Disk
from skill_lsp.files.git import ignored_paths, is_repository
from skill_lsp.files.paths import is_within, lineage, name_of, parent
from skill_lsp.text.limits import MAX_RESOURCES
from skill_lsp.text.records import NamedTuple

# The comment of a zip that `pack` wrote, which is how a later run knows it: not to pack, and safe to replace.
ZIP_COMMENT = b"Packed by skill-lsp"
_ZIP_SUFFIXES = (".zip", ".skill")
_REASONS = {
    "version control": r"\.(?:git|hg|svn|jj)",
    "a cache": r"__pycache__|\.(?:\w+_)?cache|\.(?:ipynb_checkpoints|hypothesis|tox|nox)|.*\.py[co]",
    "installed packages": r"node_modules|\.venv",
    "a file of the system or an editor": r"\.ds_store|__macosx|\._.*|thumbs\.db|desktop\.ini|\..*\.sw[op]"
    r"|\.skill-lsp-\w{12}",
    "an `.env` file": r"(?!.*\.(?:example|sample|template)$)(?:\.env(?:rc|[._-].*)?|.*\.env)",
}
_UNWANTED = "(?is)" + "|".join(f"({pattern})" for pattern in _REASONS.values())
# Files that say what their folder is.
_MARKERS = {"CACHEDIR.TAG": "a cache", "pyvenv.cfg": "installed packages"}

# Gives the real paths that git ignores in a real folder.
IgnoredIn = Callable[[str], Collection[str]]


class BundledFile(NamedTuple):
    # From the folder. Several can have one real path, since a link becomes a copy.
    path: str
    real: str
    size: int


class LeftOut(NamedTuple):
    # From the folder. That of a folder ends in `/`.
    path: str
    reason: str


class Bundle(NamedTuple):
    """Both are in the order of their paths."""

    files: list[BundledFile]
    left_out: list[LeftOut]
    # False if there were too many files to list them all.
    is_complete: bool


def bundle_of(folder: str, disk: Disk, ignored_in: IgnoredIn, output: str | None = None) -> Bundle:
    """`output` is the real path of a file that is about to be written. Raises OSError."""
    files: list[BundledFile] = []
    left_out: list[LeftOut] = []
    for count, item in enumerate(_Gatherer(disk.real(folder), disk, ignored_in, output).items()):
        if count == MAX_RESOURCES:
            return Bundle(sorted(files), sorted(left_out), is_complete=False)
        if isinstance(item, BundledFile):
            files.append(item)
        elif item:
            left_out.append(item)
    return Bundle(sorted(files), sorted(left_out), is_complete=True)


def ignored_by_git(folder: str, project: str, *, must_answer: bool = False) -> Collection[str]:
    """Both paths are real. A folder that git ignores whole is held only to the ignore files inside it."""
    repository = next((step for step in lineage(folder) if os.path.lexists(f"{step}/.git")), None)
    top = repository or (project if is_within(folder, project) else folder)
    # With no rules to apply, nothing is lost without git.
    must_answer = must_answer and (repository is not None or _has_ignore_file(folder, top))
    ignored = ignored_paths(top, folder, must_answer=must_answer)
    if not any(step in ignored for step in lineage(folder)):
        return ignored
    return ignored_paths(folder, folder, must_answer=must_answer)


def _has_ignore_file(folder: str, top: str) -> bool:
    above = (step for step in lineage(folder) if is_within(step, top))
    is_above = any(os.path.isfile(f"{step}/.gitignore") for step in above)
    return is_above or any(".gitignore" in names for _, _, names in os.walk(folder))


class _Gatherer:
    def __init__(self, top: str, disk: Disk, ignored_in: IgnoredIn, output: str | None) -> None:
        self._top, self._disk, self._ignored_in, self._output = top, disk, ignored_in, output
        self._ignored: dict[str, Collection[str]] = {}

    def items(self) -> Iterator[BundledFile | LeftOut | None]:
        """None stands for each folder that is entered, since links can multiply folders without end."""
        pending: list[tuple[str, tuple[str, ...]]] = [("", (self._top,))]
        while pending:
            prefix, folders = pending.pop()
            listing = self._disk.listing(folders[-1])
            self._disk.depend_on(folders[-1])
            if listing.error:
                raise OSError(0, listing.error, folders[-1])
            yield from (LeftOut(prefix + name, "a link that leads nowhere") for name in listing.dangling)
            for names, suffix in (listing.files, ""), (listing.folders, "/"):
                for name in names:
                    path, real = prefix + name + suffix, f"{folders[-1]}/{name}"
                    reason = self._why_unwanted(real, is_folder=bool(suffix))
                    if reason is None and name in listing.links:
                        real = self._disk.real(real)
                        reason = self._why_not_followed(real, folders)
                    if reason:
                        yield LeftOut(path, reason)
                    elif suffix:
                        pending.append((path, (*folders, real)))
                        yield None
                    else:
                        yield self._file(path, real)

    def _file(self, path: str, real: str) -> BundledFile | LeftOut:
        # An editor's buffer is listed before it is saved.
        if not os.path.lexists(real):
            return BundledFile(path, real, 0)
        status = os.stat(real)
        if not stat.S_ISREG(status.st_mode):
            return LeftOut(path, "not a regular file")
        if real == self._output or _is_our_zip(real, status.st_size):
            return LeftOut(path, "a zip that `pack` wrote")
        return BundledFile(path, real, status.st_size)

    def _why_unwanted(self, real: str, *, is_folder: bool) -> str | None:
        if reason := _why_name_is_unwanted(name_of(real)):
            return reason
        if real in self._ignored_around(parent(real)):
            return "ignored by git"
        if not is_folder:
            return None
        return next((_MARKERS[name] for name in self._disk.listing(real).files if name in _MARKERS), None)

    def _why_not_followed(self, real: str, folders: tuple[str, ...]) -> str | None:
        if not is_within(real, self._top):
            return "a link that leaves the skill"
        if any(is_within(folder, real) for folder in folders):
            return "a link to a folder that holds it"
        steps = [step for step in lineage(real) if step.startswith(self._top + "/")]
        if any(self._why_unwanted(step, is_folder=os.path.isdir(step)) for step in reversed(steps)):
            return "a link to something that is left out"
        return None

    def _ignored_around(self, folder: str) -> Collection[str]:
        """A repository inside the folder has rules of its own."""
        if folder not in self._ignored:
            has_own = folder == self._top or (
                self._disk.listing(folder).has(".git") and is_repository(folder)
            )
            self._ignored[folder] = (
                self._ignored_in(folder) if has_own else self._ignored_around(parent(folder))
            )
        return self._ignored[folder]


@lru_cache(maxsize=1024)
def _why_name_is_unwanted(name: str) -> str | None:
    match = re.fullmatch(_UNWANTED, name)
    return list(_REASONS)[(match.lastindex or 1) - 1] if match else None


def _is_our_zip(real: str, size: int) -> bool:
    if size < len(ZIP_COMMENT) or not real.lower().endswith(_ZIP_SUFFIXES):
        return False
    with open(real, "rb") as file:
        file.seek(-len(ZIP_COMMENT), os.SEEK_END)
        return file.read() == ZIP_COMMENT
