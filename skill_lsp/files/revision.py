"""The files of one commit, from git's objects. No filter or hook runs, and nothing is written or fetched."""

import hashlib
import os
import subprocess

from skill_lsp.files.git import GitError, is_repository, run_git, start_git
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code

LINK, SUBMODULE, FOLDER = "120000", "160000", "040000"
_FETCH_MORE = "This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`."


class RevisionError(ValueError):
    """The message is for the user."""


class TreeEntry(NamedTuple):
    mode: str
    object_id: str
    # The top of the repository, or of the submodule, that has the object.
    repository: str

    def has(self, data: bytes) -> bool:
        digest = hashlib.new("sha1" if len(self.object_id) == 40 else "sha256", b"blob %d\0" % len(data))
        digest.update(data)
        return digest.hexdigest() == self.object_id


def find_commit(top: str, ref: str) -> str | None:
    """None for `HEAD` before the first commit. `main...` is the commit at which `HEAD` left `main`."""
    if not ref or ref.startswith("-") or "\0" in ref:
        raise RevisionError(f"{code(ref)} is not the name of a commit.")
    branch, dots, rest = ref.partition("...")
    if dots and rest in ("", "HEAD"):
        commit = _answer(top, "merge-base", find_commit(top, branch or "HEAD") or "HEAD", "HEAD")
        failure = f"{code(branch)} and `HEAD` have no commit in common."
    else:
        named = _answer(top, "rev-parse", "--verify", "--quiet", ref)
        commit = named and _answer(top, "rev-parse", "--verify", "--quiet", f"{named}^{{commit}}")
        failure = f"{code(ref)} is not a commit, branch or tag in this repository."
    if commit:
        return commit
    is_shallow = _answer(top, "rev-parse", "--is-shallow-repository")
    if not is_shallow:
        raise RevisionError("Git is not installed, or cannot read this repository.")
    if ref == "HEAD" and _answer(top, "symbolic-ref", "--quiet", "HEAD"):
        return None
    raise RevisionError(f"{failure} {_FETCH_MORE}" if is_shallow == "true" else failure)


def _answer(top: str, *arguments: str) -> str:
    """Empty if git fails."""
    try:
        return os.fsdecode(run_git(top, f"{top}/.git", *arguments)).removesuffix("\n")
    except GitError:
        return ""


class Revision:
    """Close it after use."""

    def __init__(self, top: str, commit: str | None) -> None:
        self.top = top
        # By folder, and then by name.
        self.folders: dict[str, dict[str, TreeEntry]] = {top: {}}
        # Submodules whose commit is not there to compare with.
        self.missing_submodules: list[str] = []
        self._readers: dict[tuple[int, str], subprocess.Popen[bytes]] = {}
        if commit and not self._add_tree(top, commit):
            raise RevisionError(f"Git cannot list the files of {code(commit[:12])}. Fetch all of it first.")

    def _add_tree(self, top: str, commit: str) -> bool:
        rows = _answer(top, "ls-tree", "-r", "-t", "-z", commit).split("\0")[:-1]
        if not rows and _answer(top, "cat-file", "-s", f"{commit}^{{tree}}") != "0":
            return False
        # What a sparse checkout leaves out has not been deleted.
        flags = _answer(top, "ls-files", "-t", "-z").split("\0")
        left_out = {row[2:] for row in flags if row.startswith("S ")}
        self.folders[top] = {}
        for row in rows:
            record, _, relative = row.partition("\t")
            path = f"{top}/{relative}"
            folder, _, name = path.rpartition("/")
            if relative in left_out or folder not in self.folders or name in ("", ".", "..", ".git"):
                continue
            mode, _, object_id = record.split(" ")
            self.folders[folder][name] = TreeEntry(mode, object_id, top)
            if mode == FOLDER:
                self.folders[path] = {}
            elif mode == SUBMODULE and is_repository(path) and not self._add_tree(path, object_id):
                self.missing_submodules.append(path)
        return True

    def entry(self, real: str) -> TreeEntry | None:
        folder, _, name = real.rpartition("/")
        return self.folders.get(folder, {}).get(name)

    def read(self, entry: TreeEntry, limit: int) -> bytes | None:
        """None if the file is larger than the limit."""
        # A forked worker cannot share its parent's pipes.
        key = os.getpid(), entry.repository
        if key not in self._readers:
            self._readers[key] = start_git(
                entry.repository, f"{entry.repository}/.git", "cat-file", "--batch"
            )
        reader = self._readers[key]
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{entry.object_id}\n".encode())
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if header[1:2] != [b"blob"]:
            raise RevisionError(
                "Git does not have all the files of that commit, as in a partial clone, and skill-lsp "
                "fetches nothing. Run `git diff` against it first, which fetches them."
            )
        if int(header[2]) > limit:
            _end(self._readers.pop(key))
            return None
        return reader.stdout.read(int(header[2]) + 1)[:-1]

    def close(self) -> None:
        while self._readers:
            _end(self._readers.popitem()[1])


def _end(reader: "subprocess.Popen[bytes]") -> None:
    with reader:
        reader.kill()
