"""Finds the skill that a user means by a name or a path."""

import os
from collections.abc import Iterator, Sequence

from skill_lsp.files.paths import name_of, on_disk, parent, shown
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.project import Project
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.repository import is_for_own_agent
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE, SKILL_FILE
from skill_lsp.targets.registry import TARGETS, UPLOAD
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import did_you_mean, series


class NoSuchSkill(Exception):
    pass


def file_at(project: Project, typed: str) -> str | None:
    """The file that a path names, from the working directory or the project. A folder names its skill."""
    for path in on_disk(typed), on_disk(os.path.join(project.folder, typed)):
        files = project.layout.disk.listing(path).files
        own = sorted(name for name in files if name.lower() == LOWER_SKILL_FILE)
        if own or os.path.isfile(path):
            return f"{path}/{own[0]}" if own else path
    return None


def entries_named(project: Project, wanted: str, targets: Sequence[str], mapper: Mapper = map) -> list[Entry]:
    """In the catalog of the first target that has any, with the active ones first. Raises NoSuchSkill."""
    names = []
    for catalog in _catalogs_to_search(project, targets, mapper):
        entries = sorted(catalog.entries, key=lambda entry: entry.status != "active")
        if found := [
            e for e in entries if wanted in (e.name, e.command, e.candidate.default_name, *e.aliases)
        ]:
            return found
        names += [entry.name for entry in entries]
    meant = near_miss(wanted, names)
    hint = f" {did_you_mean(meant)}" if meant else ""
    raise NoSuchSkill(f"There is no skill or file called `{wanted}`.{hint}")


def _catalogs_to_search(project: Project, named: Sequence[str], mapper: Mapper) -> Iterator[Catalog]:
    """The first usually has the skill. If not, the rest are loaded together, which reads each file once."""
    first = named[0] if named else project.targets(mapper)[0]
    yield from project.catalogs([TARGETS[first]], mapper)
    rest = dict.fromkeys([*named, *project.targets(mapper), *TARGETS])
    yield from project.catalogs([TARGETS[target] for target in rest if target != first], mapper)


def skill_to_ship(project: Project, wanted: str) -> str:
    """The path of one `SKILL.md`. A published skill comes before the copies in agents' folders."""
    path = file_at(project, wanted) if wanted else None
    if path is None:
        paths = [entry.path for entry in entries_named(project, wanted, [UPLOAD.id])]
        path, *others = [one for one in paths if not is_for_own_agent(shown(one, project.folder))] or paths
        if others:
            folders = series(f"`{shown(parent(one), project.folder)}`" for one in sorted([path, *others]))
            raise NoSuchSkill(f"Several skills are called `{wanted}`: {folders}. Name one by its folder.")
    if name_of(path).lower() != LOWER_SKILL_FILE:
        raise NoSuchSkill(f"`{wanted}` is neither a `{SKILL_FILE}` nor a folder with one.")
    return path
