"""One of the skill's reference files has a link that leads nowhere.

The model follows those links too. The finding is in the reference file, and a comment on the skill's link to
that file silences it as well. Only Markdown that the skill leads the model to is checked, and not that in
`assets/` or `templates/`, whose links are for where it will be used. A path may start from the reference file
or from the skill. Pages copied from a web site keep that site's links, and get one info.
"""

from collections.abc import Iterator

from skill_lsp.files.paths import joined, name_of, parent, shown
from skill_lsp.lint.analyses.file_lookup import FileLookup, broken_links, missing_path_faults
from skill_lsp.lint.analyses.mentioned_paths import APPARENT_LINK, apparent_links, is_led_to, own_file
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import counted

_FILES = {
    EXAMPLE_PATH: sample(body="See [the harbours](harbours.md)."),
    "tide-table/harbours.md": "The [north quay](north.md) dries out.\n",
}
_EXAMPLE = Example("standard", _FILES, _FILES | {"tide-table/north.md": "Depth: 2 m\n"})
_WEB_PAGES = (".html", ".htm", ".ipynb", ".rst")
# A file with more dead links than this was written for another place.
_MAX_MISTAKES, _MAX_MISTAKES_IF_ALL_DEAD = 10, 4


def _check(resource: Resource) -> Iterator[Problem]:
    document, skill = resource.document, resource.owner.skills[0]
    folder, own, files = parent(resource.path), skill.package.folder, FileLookup.of(skill)
    folders = [folder, own, skill.env.project]
    absent = broken_links(document, skill, folders)
    if not absent or not own_file(skill, shown(resource.path, own)) or not is_led_to(resource):
        return
    linked_from = _link_in_skill(resource)
    unexplained = {path for _, path, missing in absent if not missing.meant}
    has_live_link = any(
        link.path and not files.absence_from_all(folders, link.path)
        for _, link in document.derived(apparent_links)
    )
    is_web_page = unexplained and all(path.endswith(_WEB_PAGES) for path in unexplained)
    if is_web_page or len(unexplained) > (_MAX_MISTAKES if has_live_link else _MAX_MISTAKES_IF_ALL_DEAD):
        cause = f"The file has {counted(len(absent), 'link')} to pages that did not come with it"
        fault = Fault(absent[0][0], cause, "Give them their web addresses, or remove them.")
        yield fault._replace(linked_from=linked_from).costing("harmless")
        return
    for fault in missing_path_faults(document, absent, files, folder, is_link=True):
        yield fault._replace(linked_from=linked_from).costing("alters")


def _link_in_skill(resource: Resource) -> Span | None:
    own, name = resource.owner.skills[0].package.folder, name_of(resource.path)
    links = resource.owner.document.derived(apparent_links)
    return next(
        (
            span
            for span, link in links
            if name_of(link.path) == name and joined(own, link.path) == resource.path
        ),
        None,
    )


register(
    Rule(
        "broken-reference-link",
        __doc__,
        _EXAMPLE,
        ResourceCheck(_check, ("reference",), needs=(APPARENT_LINK,)),
    )
)
