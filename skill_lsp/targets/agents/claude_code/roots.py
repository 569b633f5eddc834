"""Where Claude Code finds skills, commands and plugins."""

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Candidate, Walk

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


def linked_command(candidate: Candidate, disk: Disk) -> str | None:
    """The link by which a plugin's folder of commands holds this one, if Claude Code will not follow it.

    On installing, only a link that leaves the plugin is replaced by a copy.
    """
    root, folder = candidate.root, candidate.root.path
    if root.plugin is None or root.walk.kind != "command" or root.only:
        return None
    for name in candidate.parts:
        path = f"{folder}/{name}"
        if name in disk.listing(folder).links and is_within(disk.real(path), disk.real(root.plugin.folder)):
            return path
        folder = path
    return None
