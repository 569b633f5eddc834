"""A link leads out of what gets installed.

A plugin is copied without what lies outside its folder, so a link out of one is a warning. Links to the
skills beside it, where each is a plugin of its own, only say that they go together, and make one info.
A skill that is in no project or plugin is often copied alone: a link out of it is info, unless it leads into
another skill. If you asked for `standard` by name, any link out of the skill's folder is a warning.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.markdown.links import LocalPath
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import VARIABLE_START
from skill_lsp.files.paths import is_within, joined, parent
from skill_lsp.lint.analyses.mentioned_paths import APPARENT_LINK, apparent_links, links_where, variable_paths
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import Effect, Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "standard",
    {EXAMPLE_PATH: sample(body="See [the harbours](../../harbours.md)."), "../harbours.md": "North quay\n"},
    {EXAMPLE_PATH: sample(body="See [the harbours](harbours.md)."), "tide-table/harbours.md": "North quay\n"},
)
_SIBLING = r"^\.\./[^/.][^/]*/SKILL\.md$"


def _check(skill: Skill) -> Iterator[Problem]:
    paths = [path for path in variable_paths(skill) if _goes_up(path.relative)]
    folder, root = skill.candidate.folder, skill.candidate.root
    effect: Effect = "alters"
    if root.plugin:
        boundary, whole = root.plugin.folder, "plugin"
    elif skill.target.takes_folder_alone and skill.is_asked_for:
        boundary, whole = folder, "skill"
    elif root.scope == "loose":
        boundary, whole, effect = parent(folder), "skill", "harmless"
    else:
        return

    def leaves(base: str, relative: str) -> bool:
        # A link to nothing has its own finding.
        return (
            _goes_up(relative)
            and not is_within(path := joined(base, relative), boundary)
            and skill.env.disk.exists(path)
        )

    def link_leaves(link: LocalPath) -> bool:
        return leaves(folder, link.path) and not (effect == "harmless" and link.path.endswith(SKILL_FILE))

    found = [(span, link.path) for span, link in links_where(skill.document, link_leaves)]
    found += [(path.span, path.written) for path in paths if leaves(path.folder, path.relative)]
    if root.plugin and (to_siblings := [pair for pair in found if re.search(_SIBLING, pair[1])]):
        span, written = to_siblings[0]
        cause = f"{code(written)} is a skill that is not in this plugin, and is not installed with it"
        yield Fault(span, cause, "Name the skill instead, or ship the two together.").costing("harmless")
        found = [pair for pair in found if not re.search(_SIBLING, pair[1])]
    for span, written in found if effect == "alters" else found[:1]:
        cause = f"{code(written)} is outside the {whole}, and will be missing where only that is installed"
        yield Fault(span, cause, f"Move or copy it into the {whole}.").costing(effect)


def _goes_up(relative: str) -> bool:
    return ".." in relative


def _may_go_up(document: Document) -> bool:
    if VARIABLE_START.may_match(document.haystack) and _goes_up(document.text):
        return True
    return any(_goes_up(link.path) for _, link in document.derived(apparent_links))


_CHECK = SkillCheck(_check, needs=(APPARENT_LINK, VARIABLE_START), starts_from=_may_go_up)
register(Rule("link-leaves-skill", __doc__, _EXAMPLE, _CHECK))
