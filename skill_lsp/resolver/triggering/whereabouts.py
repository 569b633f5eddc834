"""Which agents are the user's, where a skill should be for them, and where a lost one may be."""

import os
from collections.abc import Iterator

from skill_lsp.files.disk import Disk
from skill_lsp.files.paths import home_folder, is_within, name_of, parent
from skill_lsp.resolver.layout import AGENT_FOLDERS
from skill_lsp.resolver.project import Project
from skill_lsp.resolver.results import loads_skills
from skill_lsp.resolver.triggering.obstacles import SkillObstacle
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE, SKILL_SUFFIXES, Root
from skill_lsp.targets.registry import LIBRARY_JUDGES, STANDARD, TARGETS
from skill_lsp.targets.target import Target
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code

_ARCHIVES = (".zip", ".skill")


def agents_in_use(project: Project, path: str) -> list[Target]:
    """Those that the skill's place chooses, and those with a folder at home.

    Failing that, those with a folder in the project, and then the common ones.
    """
    agents = list(filter(loads_skills, TARGETS.values()))
    env = project.layout.environment(project.folder)
    file = Workspace(project.layout).file_at(path)
    chosen = [one.target for one in file.assignments if one.target in agents] if file else []
    owners, at_home, in_project = [], [], []
    for agent in agents:
        folders = agent.locations.own_folders
        if (root := _root_meant(project, agent, path)) and _owns(project, agent, root):
            owners.append(agent)
        if any(os.path.isdir(agent.user_path(env, folder) or "") for folder in folders):
            at_home.append(agent)
        if any(os.path.isdir(f"{project.folder}/{folder}") for folder in folders):
            in_project.append(agent)
    common = [agent for agent in agents if agent in LIBRARY_JUDGES]
    return list(dict.fromkeys([*owners, *chosen, *at_home])) or in_project or common


def find_lost(project: Project, name: str) -> str | None:
    """A file that was meant to be the skill of this name, and that is in no catalog."""
    disk = project.layout.disk
    if not name or "/" in name or name in (".", ".."):
        return None
    roots = dict.fromkeys(
        root.path for target in TARGETS.values() for root in _skill_roots(project, target) if not root.plugin
    )
    for root in roots:
        for folder in _folders_near(root, disk):
            listing = disk.listing(folder)
            is_for_skills = folder == root or near_miss(name_of(folder), [name_of(root)])
            files = _meant_files(f"{folder}/{name}", disk) if name in listing.folders else []
            if files and (is_for_skills or _is_skill_file(files[0])):
                return files[0]
            flat = [
                name + suffix for suffix in (*SKILL_SUFFIXES, *_ARCHIVES) if name + suffix in listing.files
            ]
            if flat and is_for_skills:
                return f"{folder}/{flat[0]}"
            if is_for_skills and folder != root:
                paths = (f"{folder}/{inner}/{SKILL_FILE}" for inner in listing.folders)
                if named := next((path for path in paths if disk.read(path).written("name") == name), None):
                    return named
    files_here = Workspace(project.layout).files_in([project.folder])
    return next((file.path for file in files_here if file.candidates[0].default_name == name), None)


def _folders_near(root: str, disk: Disk) -> Iterator[str]:
    """The root, the agent's folder, the root's siblings, and the same under a misspelt agent's folder."""
    yield root
    above = parent(parent(root))
    for name in disk.listing(above).folders:
        if _looks_like(name, name_of(parent(root))):
            yield f"{above}/{name}"
            yield from (f"{above}/{name}/{inner}" for inner in disk.listing(f"{above}/{name}").folders)


def _looks_like(name: str, agent_folder: str) -> bool:
    if agent_folder in (name, f".{name}"):
        return True
    return name.startswith(".") and name not in AGENT_FOLDERS and bool(near_miss(name, [agent_folder]))


def _meant_files(folder: str, disk: Disk) -> list[str]:
    """The text files in a folder, with the likeliest to be its skill first."""
    names = [
        name
        for name in disk.listing(folder).files
        if name.lower().endswith(SKILL_SUFFIXES) or name == "SKILL"
    ]
    names.sort(key=lambda name: (name.lower() != LOWER_SKILL_FILE, not name.lower().startswith("skil")))
    return [f"{folder}/{name}" for name in names]


def not_installed(project: Project, agent: Target, path: str, name: str) -> SkillObstacle:
    """For a file that is in none of the agent's roots, or that it would not take for a skill."""
    short_path = project.layout.environment(project.folder).short_path
    meant = _root_meant(project, agent, path)
    root = meant or _root_to_install_in(project, agent, path)
    wanted, file = short_path(f"{root.path}/{name}") if root else name, code(name_of(path))
    if path.endswith(_ARCHIVES):
        return SkillObstacle("misplaced", f"{file} is an archive.", f"Unpack it to `{wanted}/{SKILL_FILE}`.")
    if not _is_skill_file(path):
        cause = f"The file is named {file}, not `{SKILL_FILE}`."
        if meant and not _is_read_by_another(project, path):
            return SkillObstacle("misplaced", cause, f"Move it to `{wanted}/{SKILL_FILE}`.")
        remedy = f"Copy it to `{wanted}/{SKILL_FILE}`, with a `name` and a `description`."
        return SkillObstacle("not-installed", cause, remedy)
    holder = parent(parent(path))
    cause = f"Skills are not read from `{short_path(holder)}`."
    if is_within(project.folder, holder):
        cause = "It is in no skills folder."
    if meant:
        return SkillObstacle("misplaced", cause, f"Move its folder to `{wanted}`.")
    takes_link = root and root.walk.folder_links and root.walk.outward_links
    return SkillObstacle(
        "not-installed", cause, f"{'Link or copy' if takes_link else 'Copy'} its folder to `{wanted}`."
    )


def _is_read_by_another(project: Project, path: str) -> bool:
    """Such as a command file, which would be lost to its own agent if it were moved."""
    file = Workspace(project.layout).file_at(path)
    return file is not None and any(one.root.walk.takes_flat(one.parts) for one in file.candidates)


def _root_meant(project: Project, agent: Target, path: str) -> Root | None:
    """The agent's root that the file is in or just beside."""
    holders = (parent(parent(path)), parent(parent(parent(path))))
    for root in _skill_roots(project, agent):
        folder = parent(root.path)
        if any(
            parent(holder) == parent(folder)
            and holder != project.folder
            and _looks_like(name_of(holder), name_of(folder))
            for holder in holders
        ):
            return root
    return None


def _root_to_install_in(project: Project, agent: Target, path: str) -> Root | None:
    """In the project if the skill is the project's. A root that agents share comes first."""
    is_projects = is_within(path, project.folder) and project.folder != home_folder()
    scope = "project" if is_projects else "user"
    return min(
        (root for root in _skill_roots(project, agent) if root.scope in ("project", "user")),
        key=lambda root: (
            root.scope != scope,
            not _owns(project, STANDARD, root),
            not _owns(project, agent, root),
        ),
        default=None,
    )


def _owns(project: Project, target: Target, root: Root) -> bool:
    env = project.layout.project_set(target, project.folder).env
    return any(
        f"/{folder}/" in f"{root.path}/" or is_within(root.path, target.user_path(env, folder) or folder)
        for folder in target.locations.own_folders
    )


def _skill_roots(project: Project, target: Target) -> list[Root]:
    return [
        root for root in project.layout.project_set(target, project.folder).roots if root.walk.kind == "skill"
    ]


def _is_skill_file(path: str) -> bool:
    return name_of(path).lower() == LOWER_SKILL_FILE
