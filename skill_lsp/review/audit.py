"""An inventory of skills that someone else wrote, in folders or zips. It runs and fetches nothing."""

import os
from collections.abc import Iterable

from skill_lsp.files.caching_disk import CachingDisk
from skill_lsp.files.paths import all_on_disk, is_within, lineage, name_of, on_disk, parent, resolved
from skill_lsp.lint.finding import Finding
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.review.contents import Component, TreeContents, Unread
from skill_lsp.review.file_types import is_markdown
from skill_lsp.review.inspection import Inventory, inspect_all
from skill_lsp.targets.discovery.roots import LOWER_SKILL_FILE
from skill_lsp.text.records import NamedTuple


class Audit(NamedTuple):
    # After the skills come the plugins, and each folder's other files, if they can do something.
    skills: list[Inventory]
    findings: list[Finding]
    unread: list[Unread]
    files_read: int


def audit(*paths: str | os.PathLike[str], mapper: Mapper = map) -> Audit:
    """Raises ValueError, in words for the user, for a path that is missing or has no skill, or a bad zip."""
    inventories: dict[tuple[str, str], Inventory] = {}
    named = all_on_disk(paths or ["."])
    for path in named:
        if not os.path.exists(path or "/"):
            raise ValueError(f"`{name_of(path)}` does not exist.")
    in_place = [path for path in named if os.path.isdir(path + "/") or is_markdown(path)]
    found = _audit_in_place(in_place, mapper) if in_place else []
    for path in sorted(set(named).difference(in_place)):
        found += _audit_zip(path, mapper)
    for inventory in found:
        inventories.setdefault((inventory.kind, inventory.path), inventory)
    if all(kind == "folder" for kind, _ in inventories):
        where = f"`{name_of(named[0]) or '/'}`" if len(named) == 1 else "these paths"
        raise ValueError(f"Found no skill in {where}. A skill is a file named SKILL.md.")
    return _summed(list(inventories.values()))


def _summed(inventories: list[Inventory]) -> Audit:
    listed = [one for one in inventories if one.kind == "skill" or one.capabilities]
    findings = dict.fromkeys(finding for one in inventories for finding in one.findings)
    return Audit(
        sorted(listed, key=lambda one: (one.kind != "skill", one.path)),
        sorted(findings, key=lambda finding: (finding.path, finding.span)),
        sorted({unread for one in inventories for unread in one.unread}),
        sum(one.files_read for one in inventories),
    )


def _audit_in_place(paths: list[str], mapper: Mapper) -> list[Inventory]:
    named = {parent(path) if name_of(path).lower() == LOWER_SKILL_FILE else path for path in paths}
    tops = sorted(top for top in named if named.isdisjoint(list(lineage(top))[1:]))
    folders = [top if os.path.isdir(top + "/") else parent(top) for top in tops]
    # A config of our own takes the place of any that came with the files.
    layout = Layout(CachingDisk(), folders[:1], config=Config(), named=folders)
    workspace = Workspace(layout)
    contents = TreeContents(workspace)
    components: list[Component] = []
    for top, folder in zip(tops, folders, strict=True):
        if top == folder:
            components += contents.components_in(top)
        else:
            components.append(Component("skill", folder, contents.skill_at(top) or contents.as_skill(top)))
    components += map(contents.hooks_alone, _plugins_around(components, tops))
    distinct = {(component.kind, component.path): component for component in components}
    return inspect_all(workspace, list(distinct.values()), mapper)


def _plugins_around(components: Iterable[Component], tops: list[str]) -> list[str]:
    """Installing a skill that is part of a plugin brings that plugin's hooks."""
    candidates = (
        found for component in components if component.skill for found in component.skill.candidates
    )
    folders = {found.root.plugin.folder for found in candidates if found.root.plugin}
    return sorted(folder for folder in folders if not any(is_within(folder, top) for top in tops))


def _audit_zip(path: str, mapper: Mapper) -> list[Inventory]:
    """A file in it gets a path as if the zip were a folder."""
    from tempfile import TemporaryDirectory

    from skill_lsp.files.archive import unpack

    if not os.path.isfile(path):
        raise ValueError(f"`{name_of(path)}` is not a folder or a zip.")
    with TemporaryDirectory(prefix="skill-lsp-") as private:
        # It names a skill whose file is at the top of the zip.
        folder = f"{resolved(on_disk(private))}/{name_of(path).rpartition('.')[0].strip('.') or 'skill'}"
        unpack(path, folder)
        inventories = _audit_in_place([folder], mapper)

    def moved(inner: str) -> str:
        return path + inner[len(folder) :]

    return [
        one._replace(
            path=moved(one.path),
            capabilities=[each._replace(path=moved(each.path)) for each in one.capabilities],
            findings=[each._replace(path=moved(each.path)) for each in one.findings],
            unread=[each._replace(path=moved(each.path)) for each in one.unread],
        )
        for one in inventories
    ]
