"""Where OpenClaw looks for skills, and what stops its search."""

from collections.abc import Iterable, Iterator
from itertools import islice

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import is_within, name_of
from skill_lsp.targets.agents.openclaw.settings import SETTINGS_FILE, STATE_FOLDER, OpenClawSettings
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.precedence import drop_excess
from skill_lsp.targets.discovery.not_found import missed_by_walk, never_found
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate, Root, Scope, Walk
from skill_lsp.text.faults import Problem
from skill_lsp.text.javascript import locale_order
from skill_lsp.text.wording import code, counted

USER_WALK = Walk(min_depth=0, max_depth=6, skipped_folders=("node_modules",), inside_skills=False)
WALK = USER_WALK._replace(outward_links=False)
_EXTRA_WALK = WALK._replace(exclusive=False)
SHARED_ROOT = ".agents/skills"
_SKILLS = "skills"
_EXTRA_DEPTH = 2


def find_roots(settings: OpenClawSettings) -> list[Root]:
    """The project stands for the workspace. If there is one elsewhere, the project's roots rank last."""
    env, workspace = settings.env, settings.workspace()
    extra = reversed(settings.folders("extraDirs"))
    users = [*_of_user(settings), *(Root(path, "configured", _EXTRA_WALK) for path in extra)]
    projects = _in_workspace(env.project, "project")
    if workspace is None or not env.disk.exists(workspace):
        return projects + users
    is_usual = workspace == f"{settings.state}/workspace"
    own = _in_workspace(workspace, "user" if is_usual else "configured")
    return own + users + ([] if workspace == env.project else projects)


def _in_workspace(folder: str, scope: Scope) -> list[Root]:
    return [Root(f"{folder}/{relative}", scope, WALK) for relative in (_SKILLS, SHARED_ROOT)]


def _of_user(settings: OpenClawSettings) -> Iterator[Root]:
    home, state = settings.env.home, settings.state
    if state == f"{home}/{STATE_FOLDER}":
        yield Root(f"{home}/{SHARED_ROOT}", "user", USER_WALK)
    if state:
        yield Root(f"{state}/{_SKILLS}", "user", USER_WALK)
        yield Root(f"{state}/agents/{settings.agent_id}/agent/workshop-skills", "user", WALK)


def why_missed(candidate: Candidate, settings: OpenClawSettings) -> Problem | None:
    root, disk = candidate.root, settings.env.disk
    is_in_nested_root = candidate.parts[0] == _SKILLS
    is_shallow = root.scope == "configured" and name_of(root.path) != _SKILLS and not is_in_nested_root
    depth = _EXTRA_DEPTH if is_shallow else root.walk.max_depth + is_in_nested_root
    walked = candidate._replace(root=root._replace(walk=root.walk._replace(max_depth=depth)))
    return missed_by_walk(walked, disk) or _leaving_link(candidate, settings)


def _leaving_link(candidate: Candidate, settings: OpenClawSettings) -> Problem | None:
    root, disk = candidate.root, settings.env.disk
    if not is_within(candidate.real, disk.real(candidate.folder)):
        cause = f"`{SKILL_FILE}` is a link that leads out of the skill's folder"
        return never_found(cause, "Copy the file here instead.")
    folder, top = root.path, disk.real(root.path)
    for name in candidate.parts[:-1]:
        folder = f"{folder}/{name}"
        real = disk.real(folder)
        if is_within(real, top) or root.walk.outward_links:
            continue
        if not any(is_within(real, disk.real(path)) for path in settings.folders("allowSymlinkTargets")):
            remedy = (
                "Copy the folder here, or list where it leads under `skills.load.allowSymlinkTargets` in "
                f"`{SETTINGS_FILE}`."
            )
            return never_found(f"The folder {code(name)} is a link that leads out of the skills root", remedy)
    return None


def load_order(candidate: Candidate) -> tuple[str, str]:
    return locale_order("/".join(candidate.parts[:-1]))


def may_be_too_full(root: Root, settings: OpenClawSettings) -> bool:
    """Whether the root has enough folders to reach a limit."""
    room = min(settings.limit("maxCandidatesPerRoot"), settings.limit("maxSkillsLoadedPerSource"))
    pending = [] if root.scope == "loose" else [root.path]
    while pending and room >= 0:
        folder = pending.pop()
        listing = settings.env.disk.listing(folder)
        if SKILL_FILE not in listing.files:
            room -= len(listing.folders)
            if room >= 0:
                pending += (f"{folder}/{name}" for name in listing.folders)
    return room < 0


def drop_over_limits(entries: list[Entry], settings: OpenClawSettings) -> None:
    """It enters only so many of the folders in one folder, and loads only so many skills from one root."""
    max_folders, max_skills = map(settings.limit, ("maxCandidatesPerRoot", "maxSkillsLoadedPerSource"))
    by_root: dict[Root, list[Entry]] = {}
    for entry in reversed(active(entries)):
        by_root.setdefault(entry.candidate.root, []).append(entry)
    for root, loaded in by_root.items():
        if not may_be_too_full(root, settings):
            continue
        kept = {
            one.path for one in islice(reached((entry.candidate for entry in loaded), settings), max_skills)
        }
        if dropped := [entry for entry in loaded if entry.path not in kept]:
            is_full = len(kept) == max_skills
            amount = f"{max_skills} skills" if is_full else f"{max_folders} folders in one folder"
            outcome = f"skip {counted(len(dropped), 'skill')}, from this one on"
            remedy = f"Remove some, or raise `skills.limits` in `{SETTINGS_FILE}`."
            drop_excess(dropped, f"This skills root has more than {amount}", outcome, remedy)


def reached(candidates: Iterable[Candidate], settings: OpenClawSettings) -> Iterator[Candidate]:
    """Those in the folders that it enters."""
    entered: dict[str, set[str]] = {}
    limit, disk = settings.limit("maxCandidatesPerRoot"), settings.env.disk
    return (candidate for candidate in candidates if _is_reached(candidate, entered, limit, disk))


def _is_reached(candidate: Candidate, entered: dict[str, set[str]], limit: int, disk: Disk) -> bool:
    """`entered` keeps the answer for each folder."""
    folder = candidate.root.path
    for name in candidate.parts[:-1]:
        if folder not in entered:
            names = (one for one in disk.listing(folder).folders if one[0] != "." and one != "node_modules")
            entered[folder] = set(islice(names, limit))
        if name not in entered[folder]:
            return False
        folder = f"{folder}/{name}"
    return True
