"""A plugin's manifest, its hooks or a marketplace, as the features see it."""

from skill_lsp.document.source import Document
from skill_lsp.files.disk import Disk
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.targets.schema import Field
from skill_lsp.targets.target import Target
from skill_lsp.text.records import NamedTuple


class ManifestView(NamedTuple):
    document: Document
    # For each target that reads the file.
    schemas: dict[Target, Field]
    # Where its paths start.
    folder: str
    disk: Disk

    def fields_at(self, path: tuple[str | int, ...]) -> dict[Target, Field]:
        return {target: field for target, schema in self.schemas.items() if (field := schema.at(path))}


def manifest_view(snapshot: Snapshot, path: str) -> ManifestView | None:
    """None unless the file is a manifest."""
    disk, publications = snapshot.disk, snapshot.workspace.layout.publications
    file = snapshot.checker.files.get(disk.real(path))
    if file is None or not file.readers:
        return None
    found = [
        (target, manifest.kind.schema, folder)
        for target, folder, manifest in publications.files_above(file.path)
        if disk.real(manifest.path) == file.real
    ]
    schemas = {target: schema for target, schema, _ in found}
    return ManifestView(disk.read(path), schemas, found[0][2], disk) if found else None
