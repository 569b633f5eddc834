"""Cases that describe a whole set-up, whose record is of the request that the agent sends to its model.

Such a case has a "message", which is what the user types. It may also have:

    "setup"        sh that runs in the project, with the agent's program in $AGENT (default: git init)
    "cwd"          the folder that the agent starts in, from the project
    "variables"    more of the environment
    "bundled"      the names that it shares with skills that come with the agent
    "path_length"  the length of the scratch folder's path, where paths count against a budget

In its files, {project} and {home} are those folders, and {words:N} is N characters of filler.
A mark is a word that starts with MARK. Give one to each description, body and other file.
"""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from case_files import ROOTS, Case, Unsupported, write_files

MARK = re.compile(r"MARK\w+")
# What `git init` leaves, as far as skill-lsp looks at it.
NEW_REPOSITORY = {".git/HEAD": "ref: refs/heads/main\n"}


class Scratch(NamedTuple):
    top: Path

    @property
    def project(self) -> Path:
        return self.top / "project"

    @property
    def home(self) -> Path:
        return self.top / "home"

    def start(self, case: Case) -> Path:
        folder = Path(os.path.normpath(self.project / case.get("cwd", ".")))
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def write(self, files: Mapping[str, Any], agent: str) -> None:
        """A file whose content is None is removed."""
        written = []
        for name, content in files.items():
            name = name.replace("{root}", ROOTS[agent])
            path = Path(
                os.path.normpath(self.home / name[2:] if name.startswith("~/") else self.project / name)
            )
            path.unlink(missing_ok=True)
            if content is not None:
                written.append((path, self.expanded(content) if isinstance(content, str) else content))
        write_files(written)

    def expanded(self, text: str) -> str:
        for name, folder in self._folders().items():
            text = text.replace(name, folder)
        return re.sub(r"\{words:(\d+)\}", lambda match: _filler(int(match[1])), text)

    def portable(self, text: str) -> str:
        for name, folder in self._folders().items():
            text = text.replace(folder, name)
        return text

    def _folders(self) -> dict[str, str]:
        folders = {"{project}": self.project, "{home}": self.home, "{scratch}": self.top}
        return {name: folder.as_posix() for name, folder in folders.items()}


def _filler(length: int) -> str:
    return ("word " * (length // 5 + 1))[: length - 1] + "." if length else ""


@contextmanager
def laid_out(case: Case, agent: str) -> Iterator[Scratch]:
    """The case's own files, before any "setup"."""
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder).resolve()
        if "path_length" in case:
            padding = case["path_length"] - len(str(top)) - 1
            if padding < 1:
                raise Unsupported("needs a temporary folder with a shorter path")
            top /= "p" * padding
        scratch = Scratch(top)
        scratch.project.mkdir(parents=True)
        scratch.home.mkdir()
        scratch.write(case["files"], agent)
        yield scratch
