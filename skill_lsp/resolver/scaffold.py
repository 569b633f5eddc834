"""Makes a new skill that its targets accept, in a folder that they read."""

from collections.abc import Sequence

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.files.paths import is_reserved_on_windows
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.load import load
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate, Root
from skill_lsp.targets.registry import STANDARD
from skill_lsp.targets.target import Target
from skill_lsp.text.filler import FILLER_DESCRIPTION, FILLER_STEPS
from skill_lsp.text.wording import code, series


class ScaffoldError(Exception):
    pass


def create_skill(
    layout: Layout, project: str, name: str, targets: Sequence[Target], description: str | None = None
) -> str:
    """Write the skill and give its path. Never overwrites."""
    if flaw := folder_name_flaw(name):
        raise ScaffoldError(flaw)
    root = _shared_root(layout, project, targets)
    path = f"{root.path}/{name}/{SKILL_FILE}"
    text = _working_skill(name, targets, description)
    candidate = Candidate.at(path, root._replace(scope="loose"), (name, SKILL_FILE), layout.disk)
    env = layout.environment(project)
    # The specification's rules for a name also keep it from leaving the root.
    for target in [STANDARD, *targets]:
        skill = load(target, candidate, Document(path, text), env)
        if problem := skill.rejection:
            raise ScaffoldError(f"{problem.fault.cause}. {problem.fault.remedy}")
        others = Catalog.of_set(layout.project_set(target, project)).entries if target in targets else []
        if taken := next((other for other in others if other.name == name and other.path != path), None):
            where = env.short_path(taken.path)
            raise ScaffoldError(f"`{where}` is already called {code(name)}. Choose another name.")
        (entry,) = Catalog.of_one(skill).entries
        if clash := next((p for p in entry.problems if p.effect != "harmless"), None):
            raise ScaffoldError(f"{clash.fault.cause} in {target.title}. Choose another name.")
    try:
        layout.disk.write(path, text, replacing=None)
    except FileExistsError:
        raise ScaffoldError(f"`{env.short_path(path)}` already exists, and was left as it is.") from None
    except OSError as error:
        raise ScaffoldError(f"`{env.short_path(path)}` cannot be written. {error.strerror}.") from None
    return path


def folder_name_flaw(name: str) -> str | None:
    """The same on every system, because a repository with such a folder cannot be checked out on Windows."""
    if is_reserved_on_windows(name):
        return f"Windows reserves {code(name)} for a device, so it cannot name a folder. Choose another name."
    return None


def roots_for_new_skill(layout: Layout, project: str, target: Target) -> list[Root]:
    """Where the target would find a new skill: the project before the home folder, its own root first."""
    roots = [root for root in layout.project_set(target, project).roots if root.walk.kind == "skill"]
    in_project = {f"{project}/{relative}": relative for relative in target.locations.project_roots}
    usable = [root for root in roots if root.path in in_project] or [
        root for root in roots if root.scope == "user"
    ]
    return sorted(
        usable,
        key=lambda root: [not t.locations.owns(in_project.get(root.path, "")) for t in (target, STANDARD)],
    )


def _shared_root(layout: Layout, project: str, targets: Sequence[Target]) -> Root:
    first, *others = (roots_for_new_skill(layout, project, target) for target in targets)
    for root in first:
        if all(any(root.path == other.path for other in roots) for roots in others):
            return root
    raise ScaffoldError(
        f"No one folder is read by {series(target.id for target in targets)}. Name fewer targets."
    )


def skeleton(name: str, targets: Sequence[Target]) -> str:
    """For an author who is about to write over its filler."""
    return _skill_text(name, targets, FILLER_DESCRIPTION, "\n".join(FILLER_STEPS))


def _working_skill(name: str, targets: Sequence[Target], description: str | None) -> str:
    """It has no filler, since it is saved at once and an agent may load it as it is."""
    words = name.replace("-", " ")
    description = description or f"Helps with {words}. Use when the user asks about {words}."
    steps = (
        "1. Ask the user for any details that are missing.\n"
        f"2. Help with {words}, one step at a time.\n"
        "3. Check the result, and tell the user what you did."
    )
    return _skill_text(name, targets, description, steps)


def _skill_text(name: str, targets: Sequence[Target], description: str, steps: str) -> str:
    fields = {"name": as_scalar(name), "description": as_scalar(description)}
    for target in targets:
        fields |= target.fields_for_new_skill()
    header = "".join(f"{key}: {value}\n" for key, value in fields.items())
    return f"---\n{header}---\n\n# {name.replace('-', ' ').capitalize()}\n\n{steps}\n"
