"""Where Copilot takes a skill to come from, which decides its place and its label in the listing."""

from collections.abc import Hashable

from skill_lsp.files.paths import parent
from skill_lsp.targets.discovery.parents import all_parents
from skill_lsp.targets.discovery.roots import Root
from skill_lsp.targets.environment import Environment

SHARED_ROOT = ".agents/skills"
_LOCATIONS = {"user": "user", "plugin": "plugin", "configured": "custom"}


def reaches_home(env: Environment) -> bool:
    """Whether the search of the project's parents gets to the home folder, where it ends."""
    return env.home != env.project and env.home in all_parents(env)


def location(root: Root, env: Environment) -> str:
    """The user's shared root passes for a parent folder's if that search finds it first."""
    if root.path == f"{env.home}/{SHARED_ROOT}" and env.derived(reaches_home):
        return "project"
    return _LOCATIONS.get(root.scope, "project")


def source(root: Root, env: Environment) -> Hashable:
    """The project's own skills are one source, and those of all its parents another."""
    label = location(root, env)
    if label == "user":
        return root.path
    is_inherited = label == "project" and parent(parent(root.path)) != env.project
    return label, root.walk.kind, is_inherited
