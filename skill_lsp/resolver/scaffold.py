"""Makes a new skill that its targets accept, where all of them find it."""

import os
from collections.abc import Sequence
from contextlib import suppress

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.files.folder_links import try_to_link
from skill_lsp.files.paths import is_reserved_on_windows, parent
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.load import load
from skill_lsp.resolver.new_skill_roots import roots_covering
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate, Root
from skill_lsp.targets.registry import STANDARD
from skill_lsp.targets.target import Target
from skill_lsp.text.filler import FILLER_DESCRIPTION, FILLER_STEPS
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code


class ScaffoldError(Exception):
    pass


class NewSkill(NamedTuple):
    path: str
    # The folders in other roots that lead to it, and those that hold a copy.
    links: list[str]
    copies: list[str]


def create_skill(
    layout: Layout,
    project: str,
    name: str,
    targets: Sequence[Target],
    description: str | None = None,
    *,
    may_link: bool = True,
) -> NewSkill:
    """Never overwrites, and makes the skill for all of the targets or for none."""
    if flaw := folder_name_flaw(name):
        raise ScaffoldError(flaw)
    first, *others = roots_covering(layout, project, targets)
    text = _working_skill(name, targets, description)
    _require_accepted(layout, project, first.root, name, text, targets)
    made = NewSkill(f"{first.root.path}/{name}/{SKILL_FILE}", [], [])
    _write(layout, project, made.path, text)
    try:
        for root, takes_link in others:
            folder = f"{root.path}/{name}"
            if may_link and takes_link and try_to_link(folder, parent(made.path), layout.disk):
                made.links.append(folder)
            else:
                _write(layout, project, f"{folder}/{SKILL_FILE}", text)
                made.copies.append(folder)
    except ScaffoldError:
        _remove(made)
        raise
    return made


def _require_accepted(
    layout: Layout, project: str, root: Root, name: str, text: str, targets: Sequence[Target]
) -> None:
    path = f"{root.path}/{name}/{SKILL_FILE}"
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


def _write(layout: Layout, project: str, path: str, text: str) -> None:
    env = layout.environment(project)
    try:
        layout.disk.write(path, text, replacing=None)
    except FileExistsError:
        raise ScaffoldError(f"`{env.short_path(path)}` already exists, and was left as it is.") from None
    except OSError as error:
        raise ScaffoldError(f"`{env.short_path(path)}` cannot be written. {error.strerror}.") from None


def _remove(made: NewSkill) -> None:
    for link in made.links:
        os.unlink(link)
    for folder in [parent(made.path), *made.copies]:
        os.unlink(f"{folder}/{SKILL_FILE}")
        # The folder may have had other files before.
        with suppress(OSError):
            os.rmdir(folder)


def folder_name_flaw(name: str) -> str | None:
    """The same on every system, because a repository with such a folder cannot be checked out on Windows."""
    if is_reserved_on_windows(name):
        return f"Windows reserves {code(name)} for a device, so it cannot name a folder. Choose another name."
    return None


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
