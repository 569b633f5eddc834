"""Where an agent looks for skills, and which of the files there it finds."""

import re
from typing import TYPE_CHECKING, Literal

from skill_lsp.files.paths import name_of
from skill_lsp.text.records import NamedTuple

if TYPE_CHECKING:
    # The `hook` command needs this module's names before it knows whether to load the YAML parser.
    from skill_lsp.files.disk import Disk

SKILL_FILE = "SKILL.md"
LOWER_SKILL_FILE = SKILL_FILE.lower()
# `.mdc` is that of Cursor's rules.
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc")
# What an author may have saved a skill as, whether or not an agent then finds it. Notepad adds `.txt`.
SKILL_SUFFIXES = (*MARKDOWN_SUFFIXES, ".txt")
ANY_DEPTH = 1000
_RESOURCE_FOLDER = re.compile("/(?:assets|references|resources|templates|examples|tests|fixtures|evals)(?=/)")

# extra: given with --skills-dir. loose: in no agent's root, and judged as if installed.
Scope = Literal["project", "user", "plugin", "configured", "system", "extra", "loose"]


class Walk(NamedTuple):
    """Depth counts the folders between the root and the file."""

    min_depth: int = 1
    max_depth: int = 1
    # `skill.md` counts as `SKILL.md`.
    any_case: bool = False
    # Files and folders whose names start with a dot are searched.
    hidden: bool = False
    skipped_folders: tuple[str, ...] = ()
    # Symbolic links are followed.
    folder_links: bool = True
    file_links: bool = True
    # A linked folder may lie outside the root.
    outward_links: bool = True
    # A skill's own folder is searched for more skills.
    inside_skills: bool = True
    # The suffixes of files that are a skill or a command by themselves, and how deep those may be.
    flat: tuple[str, ...] = ()
    flat_depth: int = 0
    flat_min_depth: int = 0
    # If there are any, such a file is a skill only if it has these fields and is in no skill's folder.
    flat_needs: tuple[str, ...] = ()
    kind: Literal["skill", "command"] = "skill"
    # The root holds only skills, so a skill file that the walk misses is a mistake, not just another file.
    exclusive: bool = True

    def takes_flat(self, parts: tuple[str, ...]) -> bool:
        name = parts[-1].lower() if self.any_case else parts[-1]
        return name.endswith(self.flat) and self.flat_min_depth <= len(parts) - 1 <= self.flat_depth


class Plugin(NamedTuple):
    """A folder that is installed as a whole, with the skills in it. Gemini CLI calls it an extension."""

    # Empty if it has none that the target uses.
    name: str
    folder: str
    # The path of the manifest that the target reads, if the plugin has one.
    manifest: str | None
    # Why the target loads nothing from it.
    refusal: str | None = None
    # The folder of the marketplace that it will be copied from.
    marketplace: str | None = None
    # The files, or folders of them, that define its subagents.
    agents: tuple[str, ...] = ()


class Declared(NamedTuple):
    """What a manifest says of one command, in place of what its file would."""

    name: str
    fields: tuple[tuple[str, str], ...]
    # Its text is in the manifest too.
    is_embedded: bool = False


class Root(NamedTuple):
    path: str
    scope: Scope
    walk: Walk
    plugin: Plugin | None = None
    # The name of its only file, if a manifest names that file and not the folder.
    only: str | None = None
    declared: Declared | None = None


class Candidate(NamedTuple):
    """A file in a root that is, or was meant to be, a skill."""

    path: str
    real: str
    root: Root
    # The path below the root.
    parts: tuple[str, ...]
    folder: str
    # It is a skill or a command by itself, and not its folder's `SKILL.md`.
    is_flat: bool
    # The folder's name, or a flat file's stem.
    default_name: str
    # Its name and location do not show whether it was meant to be a skill, so its text decides.
    is_doubtful: bool
    # If the file is one of the templates or examples of another skill, that skill's folder.
    resource_of: str | None

    def as_loose(self) -> "Candidate":
        """As if it were outside any root, so that any agent can load it."""
        return self._replace(root=self.root._replace(scope="loose"), resource_of=None)

    @staticmethod
    def at(
        path: str, root: Root, parts: tuple[str, ...], disk: "Disk", is_doubtful: bool = False
    ) -> "Candidate":
        folder, _, name = path.rpartition("/")
        is_flat = name.lower() != LOWER_SKILL_FILE
        default_name = (name.rpartition(".")[0] or name) if is_flat else name_of(folder)
        owner = None
        for resources in _RESOURCE_FOLDER.finditer(path):
            above = path[: resources.start()]
            owner = above if SKILL_FILE in disk.listing(above).files else owner
        return Candidate(
            path, disk.real(path), root, parts, folder, is_flat, default_name, is_doubtful, owner
        )
