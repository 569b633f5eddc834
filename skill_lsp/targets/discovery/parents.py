"""The folders above a project in which an agent looks, if it does not need a repository to do so."""

import os
from itertools import takewhile

from skill_lsp.files.paths import home_folder, lineage
from skill_lsp.targets.environment import Environment


def repository_of(env: Environment) -> str | None:
    top = env.ancestors()[-1]
    return top if os.path.lexists(f"{top}/.git") else None


def all_parents(env: Environment) -> list[str]:
    """The project and its parents, up to the repository's root or, outside one, to the top of the disk."""
    if repository_of(env):
        return env.ancestors()
    folders = list(lineage(env.project))
    return folders if env.home else _below(home_folder(), folders)


def parents_below_home(env: Environment) -> list[str]:
    """`all_parents`, without the home folder and those above it, unless the project is there."""
    return _below(env.home, all_parents(env))


def without_home(folders: list[str], env: Environment) -> list[str]:
    """What is in the home folder is the user's, even when the search of a project's parents reaches it."""
    return [folder for folder in folders if folder != env.home or folder == env.project]


def _below(home: str | None, folders: list[str]) -> list[str]:
    return list(takewhile(lambda folder: folder != home, folders)) or folders[:1]
