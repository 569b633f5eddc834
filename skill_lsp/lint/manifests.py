"""What the targets find in a marketplace, a plugin's manifest or its file of hooks."""

from collections.abc import Mapping

from skill_lsp.document.source import Document
from skill_lsp.resolver.publications import PublishedPlugin
from skill_lsp.resolver.unshipped import Unshipped
from skill_lsp.resolver.workspace import SkillFile, Workspace
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate, Root, Walk
from skill_lsp.targets.loading.decode import Decoded
from skill_lsp.targets.plugins.manifest import Manifest
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import FILE_START, Problem
from skill_lsp.text.records import NamedTuple


class ManifestReading(NamedTuple):
    problems: list[tuple[Target, Problem]]
    # Each map of hooks in the file, in the form that the rules on a skill's hooks take.
    hooks: list[Skill]


def read_manifest(
    workspace: Workspace, file: SkillFile, drafts: Mapping[str, Document] | None
) -> ManifestReading:
    layout, disk = workspace.layout, workspace.disk
    publications = layout.publications.with_drafts(file.path, drafts) if drafts else layout.publications
    unshipped = Unshipped(publications, layout.discovery, disk)

    def is_here(path: str | None) -> bool:
        return path == file.path or (path is not None and disk.real(path) == file.real)

    plugins = [
        published
        for published in publications.plugins_above(file.path)
        if any(is_here(manifest.path) for manifest in published.plugin.files)
    ]
    problems: list[tuple[Target, Problem]] = []
    for target, marketplace in publications.marketplaces_above(file.path):
        if target in file.readers and is_here(marketplace.manifest.path):
            plugins += publications.plugins_of(target, marketplace)
            found = [problem for part in (marketplace, *marketplace.entries) for problem in part.problems]
            problems += [(target, one) for one in (*found, *unshipped.in_marketplace(target, marketplace))]
    hooks = []
    for published in plugins:
        target, plugin = published
        if target in file.readers:
            problems += [(target, problem) for problem in (*plugin.problems, *unshipped.in_plugin(published))]
            hooks += [_as_skill(published, events, drafts) for events in plugin.hooks if is_here(events.path)]
    own = [(target, problem.in_file(None)) for target, problem in problems if is_here(problem.fault.path)]
    return ManifestReading(own, hooks)


def _as_skill(published: PublishedPlugin, events: Manifest, drafts: Mapping[str, Document] | None) -> Skill:
    """A skill at the top of the plugin, whose only field is `hooks`."""
    target, plugin = published
    assert events.header is not None
    root = Root(plugin.folder, "plugin", Walk(), plugin.plugin)
    candidate = Candidate.at(events.path, root, (), plugin.env.disk)._replace(folder=plugin.folder)
    values = [value._replace(path=("hooks", *value.path[len(events.at) :])) for value in events.field_values]
    decoded = Decoded(events.header, {}, (), values, ())
    package = Package([candidate], plugin.env.disk, drafts)
    return Skill(target, candidate, events.document, plugin.env, package, decoded, FILE_START)
