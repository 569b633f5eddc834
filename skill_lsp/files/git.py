"""Asks git what it tracks and ignores, in such a way that no setting of the repository can run a program."""

import os
import stat
import time
from collections.abc import Collection
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from skill_lsp.files.paths import is_within, joined, lineage, parent, resolved

if TYPE_CHECKING:
    from subprocess import Popen

EXCLUDES = ".git/info/exclude"
_MAX_POINTER_BYTES = 4096
# A repository's config can name a pipe, which git would wait on for ever.
_TIMEOUT_SECONDS = 30
_USUAL_SECONDS, _SECONDS_BETWEEN_SEARCHES, _FOLDERS_PER_SEARCH = 1.0, 0.1, 1_000
_PATTERN_FILES = ("/.gitignore", "/.gitattributes", f"/{EXCLUDES}")
# The commands in use run no hook or filter. That leaves the file system monitor, and lazy fetches.
_SAFE_OPTIONS = ("--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false")
_SAFE_VARIABLES = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
_LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


class GitError(OSError):
    """Git is missing, or failed."""


def is_repository(top: str) -> bool:
    return os.path.isfile(f"{top}/.git") or os.path.exists(f"{top}/.git/HEAD")


def main_checkout(top: str) -> str | None:
    """The real folder of the repository whose worktree this is, if that repository says so too."""
    record = _pointer_in(f"{top}/.git", "gitdir: ")
    checkout, found, _ = (record or "").rpartition("/.git/worktrees/")
    is_confirmed = found and _pointer_in(f"{record}/gitdir") == f"{resolved(top)}/.git"
    return checkout if is_confirmed else None


def _pointer_in(path: str, label: str = "") -> str | None:
    """The real path that one of git's one-line files names."""
    if not os.path.isfile(path):
        return None
    with suppress(OSError, ValueError), open(path, "rb") as file:
        written = os.fsdecode(file.readline(_MAX_POINTER_BYTES)).strip().removeprefix(label)
        return resolved(joined(parent(path), written))
    return None


def ignored_paths(top: str, within: str, *, must_answer: bool = False) -> Collection[str]:
    """The untracked files and whole folders under `within` that git ignores.

    `top` is the top of a repository, or of a tree that has only ignore files. If git is missing or fails,
    there are none, or with `must_answer` this raises GitError.
    """
    relative = within[len(top) + 1 :] or "."
    try:
        if is_repository(top):
            output = run_git(top, f"{top}/.git", *_LIST_IGNORED, "--", relative)
        else:
            output = _list_outside_repository(top, relative)
    except OSError:
        if must_answer:
            raise
        return ()
    paths = {f"{top}/{os.fsdecode(name)}".rstrip("/") for name in output.split(b"\0") if name}
    # Git also lists a folder that no pattern matches, if all that is in it is listed.
    parents = {step for folder in set(map(parent, paths)) for step in lineage(folder) if is_within(step, top)}
    return paths - parents


def index_of(top: str) -> str:
    """The file in which a repository or a worktree records what it tracks."""
    return f"{_pointer_in(f'{top}/.git', 'gitdir: ') or f'{top}/.git'}/index"


def tracked_modes(top: str, within: str) -> dict[str, str]:
    """The mode of each tracked file under `within`, such as 100755."""
    return {path: record.partition(" ")[0] for record, path in _tracked(top, within, "--stage")}


def line_ends_in_index(top: str, path: str) -> str | None:
    """Such as `lf`, `crlf` or `mixed`. None if the file is not tracked."""
    return next((record.split()[0].removeprefix("i/") for record, _ in _tracked(top, path, "--eol")), None)


def files_with_added_crlf(within: str) -> set[str]:
    """The tracked files in a real folder that have CRLF only because of how this system checks them out."""
    top = next(filter(is_repository, lineage(within)), None)
    rows = _tracked(top, within, "--eol") if top else []
    return {
        path for record, path in rows if record.split()[:2] == ["i/lf", "w/crlf"] and "eol=" not in record
    }


def _tracked(top: str, within: str, option: str) -> list[tuple[str, str]]:
    try:
        output = run_git(top, f"{top}/.git", "ls-files", "-z", option, "--", within[len(top) + 1 :] or ".")
    except OSError:
        return []
    rows = (row.partition("\t") for row in os.fsdecode(output).split("\0") if row)
    return [(record, f"{top}/{name}") for record, _, name in rows]


def _list_outside_repository(top: str, relative: str) -> bytes:
    """Git needs a repository to read ignore files, so it gets an empty one elsewhere."""
    from tempfile import TemporaryDirectory

    excludes = f"{top}/{EXCLUDES}"
    options = [f"--exclude-from={excludes}"] if os.path.isfile(excludes) else []
    with TemporaryDirectory() as empty:
        for name in ("objects", "refs"):
            os.mkdir(f"{empty}/{name}")
        with open(f"{empty}/HEAD", "wb") as head:
            head.write(b"ref: refs/heads/main\n")
        return run_git(top, empty, *_LIST_IGNORED, *options, "--", relative)


def run_git(top: str, git_folder: str, *arguments: str) -> bytes:
    """Raises GitError."""
    with start_git(top, git_folder, *arguments) as process:
        try:
            output = _output_of(process, top)
        finally:
            process.kill()
    if process.returncode:
        raise GitError(f"Git failed in `{top}`")
    return output


def _output_of(process: "Popen[bytes]", top: str) -> bytes:
    """Git waits for ever to open a `.gitignore` that is a named pipe, so a slow answer starts a search.

    Opening such a pipe and closing it again lets git go on, as if the file were empty.
    """
    from subprocess import TimeoutExpired

    deadline, wait = time.monotonic() + _TIMEOUT_SECONDS, _USUAL_SECONDS
    folders = os.walk(top + "/")
    pipes: list[str] = []
    while time.monotonic() < deadline:
        with suppress(TimeoutExpired):
            return process.communicate(timeout=wait)[0]
        wait = _SECONDS_BETWEEN_SEARCHES
        for folder, _, names in islice(folders, _FOLDERS_PER_SEARCH):
            paths = (os.path.join(folder, name) for name in names)
            pipes += [path for path in paths if path.endswith(_PATTERN_FILES) and _is_pipe(path)]
        for pipe in pipes:
            # This fails unless git is waiting at that pipe.
            with suppress(OSError):
                os.close(os.open(pipe, os.O_WRONLY | getattr(os, "O_NONBLOCK", 0)))
    return b""


def _is_pipe(path: str) -> bool:
    try:
        return stat.S_ISFIFO(os.lstat(path).st_mode)
    except OSError:
        return False


def start_git(top: str, git_folder: str, *arguments: str) -> "Popen[bytes]":
    """With pipes for its input and output. Raises GitError."""
    import subprocess

    program = _find_git()
    if program is None:
        raise GitError("Git is not installed")
    # A commit hook's variables are about its own repository, which need not be this one.
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG")
    }
    return subprocess.Popen(
        [program, f"--git-dir={git_folder}", "--work-tree=.", *_SAFE_OPTIONS, *arguments],
        cwd=top + "/",
        env=variables | _SAFE_VARIABLES,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def _find_git() -> str | None:
    """Windows, and a relative entry in PATH, would look in the project first."""
    name = "git.exe" if os.name == "nt" else "git"
    paths = (os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
