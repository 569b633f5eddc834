"""Why a target never finds a file that is meant to be a skill."""

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import name_of, parent
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, Candidate
from skill_lsp.text.faults import FILE_START, Fault, FaultKind, Problem
from skill_lsp.text.wording import code, counted

NEVER_FINDS = "never find this skill"


def never_found(cause: str, remedy: str) -> Problem:
    return FaultKind.NEVER_FOUND.at(FILE_START, cause, remedy).costing("rejects", NEVER_FINDS)


def wrong_file_name(candidate: Candidate) -> Fault:
    cause = f"The file is named {code(candidate.parts[-1])}, and most agents look only for `{SKILL_FILE}`"
    return FaultKind.WRONG_FILE_NAME.at(FILE_START, cause, "Rename it.")


def is_too_deep(candidate: Candidate) -> bool:
    walk = candidate.root.walk
    return len(candidate.parts) - 1 > walk.max_depth and not walk.takes_flat(candidate.parts)


def missed_by_walk(candidate: Candidate, disk: Disk) -> Problem | None:
    """Why the root's walk does not reach the file."""
    if candidate.root.only:
        return None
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
    too_deep = is_too_deep(candidate)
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
    relative_folder = parent(candidate.path[len(enclosing) + 1 :])
    if (
        candidate.resource_of == enclosing
        or relative_folder + "/" in disk.read(f"{enclosing}/{SKILL_FILE}").text
    ):
        # The outer skill uses it as a resource, so it need not load by itself.
        return problem.fault._replace(remedy="").costing("harmless", "read it only through that skill")
    return problem
