"""Where an agent looks for skills, and which of the files there it finds."""

import re
from typing import Literal, NamedTuple

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import name_of, parent
from skill_lsp.text.faults import FILE_START, FaultKind, Problem
from skill_lsp.text.wording import code, counted

SKILL_FILE = "SKILL.md"
LOWER_SKILL_FILE = SKILL_FILE.lower()
ANY_DEPTH = 1000
_RESOURCE_FOLDER = re.compile("/(?:assets|references|templates|examples|tests|fixtures|evals)(?=/)")

# extra: given with --skills-dir. loose: in no agent's root, and judged as if installed.
Scope = Literal["project", "user", "plugin", "configured", "system", "extra", "loose"]


class Walk(NamedTuple):
    """Depth counts the folders between the root and the file."""

    min_depth: int = 1
    max_depth: int = 1
    any_case: bool = False
    hidden: bool = False
    skipped_folders: tuple[str, ...] = ()
    folder_links: bool = True
    file_links: bool = True
    inside_skills: bool = True
    # Endings of files that are a skill or a command by themselves, and how deep those may lie.
    flat: tuple[str, ...] = ()
    flat_depth: int = 0
    kind: Literal["skill", "command"] = "skill"
    # Whether a skill file here that the walk misses is a mistake. If not, it belongs to no root.
    exclusive: bool = True

    def takes_flat(self, parts: tuple[str, ...]) -> bool:
        name = parts[-1].lower() if self.any_case else parts[-1]
        return name.endswith(self.flat) and len(parts) - 1 <= self.flat_depth


class Plugin(NamedTuple):
    """A folder that is installed as a whole, with the skills in it. Gemini CLI calls it an extension."""

    # Empty if it has none that the target uses.
    name: str
    folder: str
    # The path of the manifest that the target reads, if it reads one. The file may be missing.
    manifest: str | None


class Root(NamedTuple):
    path: str
    scope: Scope
    walk: Walk
    plugin: Plugin | None = None

    @property
    def plugin_folder(self) -> str | None:
        return self.plugin.folder if self.plugin else None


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
    # Its name and place leave it open whether it was meant to be a skill, so its text decides.
    is_doubtful: bool
    # The folder of another skill, among whose templates or examples this file lies.
    material_of: str | None

    @staticmethod
    def at(
        path: str, root: Root, parts: tuple[str, ...], disk: Disk, is_doubtful: bool = False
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


def never_found(cause: str, remedy: str) -> Problem:
    return FaultKind.NEVER_FOUND.at(FILE_START, cause, remedy).costing("rejects", "never find this skill")


def overlooked_by_walk(candidate: Candidate, disk: Disk) -> Problem | None:
    """Why the root's walk does not reach the file."""
    walk, (*folders, name) = candidate.root.walk, candidate.parts
    listing = disk.listing(candidate.folder)
    if name in listing.dangling:
        return never_found(
            f"{code(name)} is a link that leads nowhere", "Point it at the skill, or remove it."
        )
    is_flat = walk.takes_flat(candidate.parts)
    if not is_flat and name != SKILL_FILE and not (walk.any_case and name.lower() == LOWER_SKILL_FILE):
        if not folders and candidate.is_flat:
            remedy = f"Move it to {code(f'{candidate.default_name}/{SKILL_FILE}')}."
            return never_found(f"{code(name)} is a flat file with no folder of its own", remedy)
        return never_found(
            f"The file is named {code(name)}, not `{SKILL_FILE}`", f"Rename it to `{SKILL_FILE}`."
        )
    if name in listing.links and not walk.file_links:
        return never_found(
            f"{code(name)} is a symbolic link", "Link the skill's folder instead, or copy the file."
        )
    if is_flat and name.startswith(".") and not walk.hidden:
        return never_found(f"{code(name)} is a hidden file", "Remove the dot from its name.")
    above, enclosing = candidate.root.path, None
    for folder in folders:
        listing = disk.listing(above)
        if folder.startswith(".") and not walk.hidden:
            remedy = "Remove the dot from its name or, if it is hidden on purpose, exclude it in the config."
            return never_found(f"{code(folder)} is a hidden folder", remedy)
        if folder in walk.skipped_folders:
            return never_found(f"The skill is inside {code(folder)}", "Move it out.")
        if folder in listing.links and not walk.folder_links:
            return never_found(
                f"The folder {code(folder)} is a symbolic link", "Copy the folder here instead."
            )
        if SKILL_FILE in listing.files and (above != candidate.root.path or not walk.min_depth):
            enclosing = above
        above = f"{above}/{folder}"
    too_deep = len(folders) > walk.max_depth and not is_flat
    if enclosing is not None and (too_deep or not walk.inside_skills):
        return inside_another(candidate, enclosing, disk)
    if too_deep:
        cause = f"The skill is {counted(len(folders), 'folder')} below the skills root"
        return never_found(
            cause, f"Move {code(folders[-1])} straight into {code(name_of(candidate.root.path))}."
        )
    if len(folders) < walk.min_depth and not is_flat:
        return never_found(f"`{SKILL_FILE}` lies directly in the skills root", "Give it a folder of its own.")
    return None


def inside_another(candidate: Candidate, enclosing: str, disk: Disk) -> Problem:
    problem = never_found(
        f"The skill is inside another, {code(name_of(enclosing))}", "Move it to the skills root."
    )
    way_in = parent(candidate.path[len(enclosing) + 1 :])
    if candidate.material_of == enclosing or way_in + "/" in disk.read(f"{enclosing}/{SKILL_FILE}").text:
        # It is material for the outer skill, so it need not load by itself.
        return problem.fault._replace(remedy="").costing("harmless", "read it only through that skill")
    return problem
