"""Where ShadowCode finds skills and commands, and how many of them it reads."""

from skill_lsp.files.paths import parent
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import Candidate, Walk
from skill_lsp.text.records import NamedTuple

# The allowance of the project, and of each source of the profile.
MAX_FILES, MAX_TOTAL_BYTES = 256, 2_000_000
LEGACY_SUFFIXES = (".yaml", ".yml")
PROFILE = ".config/shadowcode/profile"

_FOLDERS = Walk(hidden=True, folder_links=False)
_SKILLS = _FOLDERS._replace(flat=(".md",))
_COMMANDS = _FOLDERS._replace(max_depth=0, flat=(".md", *LEGACY_SUFFIXES), kind="command", exclusive=False)
_SHARED_ROOTS = {".agents/skills": _SKILLS, ".claude/commands": _COMMANDS, ".claude/skills": _FOLDERS}
PROFILE_ROOTS = {"commands": _COMMANDS, "skills": _SKILLS, **_SHARED_ROOTS}
LOCATIONS = Locations(
    project_roots={
        ".shadow/commands": _COMMANDS,
        ".shadow/skills": _SKILLS,
        ".shadowcode/skills": _SKILLS,
        **_SHARED_ROOTS,
    },
    user_roots={f"{PROFILE}/{relative}": walk for relative, walk in PROFILE_ROOTS.items()},
    walk=_SKILLS,
    own_folders=(".shadow", ".shadowcode", PROFILE),
    relocations={".config": "XDG_CONFIG_HOME"},
)


class FileSize(NamedTuple):
    """A skill's traits: what it takes of the allowance."""

    bytes: int = 0


def is_in_claude_folder(candidate: Candidate) -> bool:
    return parent(candidate.root.path).endswith("/.claude")


def profile_source(entry: Entry) -> str | None:
    """The folder of the profile, or of the import, that holds the entry. None outside the profile."""
    root = entry.candidate.root
    if root.scope != "user":
        return None
    return parent(root.path).removesuffix("/.claude").removesuffix("/.agents")


def is_skill(entry: Entry) -> bool:
    return entry.candidate.root.walk.kind == "skill"
