"""The `.claude` folders that belong to a project."""

from skill_lsp.files.git import main_checkout
from skill_lsp.files.paths import name_of, parent
from skill_lsp.targets.discovery.parents import parents_below_home, repository_of
from skill_lsp.targets.environment import Environment


def project_paths(env: Environment, relative: str) -> list[str]:
    """Nearest first. A worktree that lacks a folder such as `.claude/skills` has the main checkout's."""
    paths = [f"{folder}/{relative}" for folder in parents_below_home(env)]
    checkout = (top := repository_of(env)) and main_checkout(top)
    if checkout and not env.disk.listing(parent(f"{top}/{relative}")).has(name_of(relative)):
        paths.append(f"{checkout}/{relative}")
    return paths


def shared_local_settings(env: Environment) -> str | None:
    """The local settings that hold in all of a repository's folders and worktrees."""
    top = repository_of(env)
    folder = top and (main_checkout(top) or top)
    return f"{folder}/.claude/settings.local.json" if folder and folder != env.home else None
