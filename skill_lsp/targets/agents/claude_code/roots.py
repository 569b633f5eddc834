"""Where Claude Code finds skills, commands, plugins and settings."""

from skill_lsp.files.disk import Disk
from skill_lsp.files.git import main_checkout
from skill_lsp.files.paths import is_within, name_of, parent
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.parents import parents_below_home, repository_of
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Candidate, Walk
from skill_lsp.targets.environment import Environment

MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
SKILLS = Walk(hidden=True)
COMMANDS = Walk(
    min_depth=0,
    max_depth=ANY_DEPTH,
    hidden=True,
    skipped_folders=("node_modules",),
    flat=(".md",),
    flat_depth=ANY_DEPTH,
    kind="command",
    exclusive=False,
)
_ROOTS = {".claude/skills": SKILLS, ".claude/commands": COMMANDS}
LOCATIONS = Locations(
    project_roots=_ROOTS,
    user_roots=_ROOTS,
    walk=SKILLS,
    own_folders=(".claude",),
    relocations={".claude": "CLAUDE_CONFIG_DIR"},
    manifests=(MANIFEST,),
    marketplaces=(MARKETPLACE,),
)


def user_folder(env: Environment) -> str | None:
    return env.user_path(".claude", LOCATIONS.relocations)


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


def is_linked_command(candidate: Candidate, disk: Disk) -> bool:
    """Whether a plugin's folder of commands holds this one by a link that Claude Code will not follow.

    On installing, only a link that leaves the plugin is replaced by a copy.
    """
    root, folder = candidate.root, candidate.root.path
    if root.plugin is None or root.walk.kind != "command" or root.only:
        return False
    for name in candidate.parts:
        path = f"{folder}/{name}"
        if name in disk.listing(folder).links and is_within(disk.real(path), disk.real(root.plugin.folder)):
            return True
        folder = path
    return False
