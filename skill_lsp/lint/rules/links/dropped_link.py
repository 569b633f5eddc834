"""A symbolic link in a plugin does not survive installing it.

An agent copies a plugin when it installs it. Codex's copy has no links at all, and Claude Code's has none
that lead out of the marketplace. Copilot does not install a plugin that has a link which leads nowhere.
"""

from collections.abc import Iterator

from skill_lsp.files.paths import shown
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.resolver.ignore import NEVER_ENTERED
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FILE_START, Fault, FaultKind, Problem
from skill_lsp.text.wording import code

_PLUGIN = {
    "../../.codex-plugin/plugin.json": '{"name": "harbour"}\n',
    "../../skills/tide-table/SKILL.md": sample(body="Read [the gauges](gauges.md)."),
}
_GAUGES, _TEXT = "../../skills/tide-table/gauges.md", "North quay\n"
_EXAMPLE = Example(
    "codex",
    _PLUGIN | {"../../docs/gauges.md": _TEXT, _GAUGES: "-> ../../docs/gauges.md"},
    _PLUGIN | {_GAUGES: _TEXT},
)


def _check(skill: Skill) -> Iterator[Problem]:
    plugin, top, disk = skill.plugin, skill.candidate.folder, skill.env.disk
    # A plugin's own folder also holds much that is not the skill's.
    if plugin is None or skill.candidate.is_flat or top == plugin.folder:
        return
    pending = [top]
    while pending:
        listing = disk.listing(folder := pending.pop())
        entered = (
            name for name in listing.folders if name not in listing.links and name not in NEVER_ENTERED
        )
        pending += [f"{folder}/{name}" for name in entered]
        for name in sorted(listing.links):
            if why := skill.target.why_link_is_dropped(f"{folder}/{name}", plugin, disk):
                relative = shown(f"{folder}/{name}", top)
                start = skill.document.text.find(relative, skill.body.start)
                span = Span(start, start + len(relative)) if start >= 0 else FILE_START
                fault = Fault(span, f"{code(relative)} {why}", "Copy what it leads to here instead.")
                yield fault.costing("alters", "install the skill without it")


_CHECK = SkillCheck(_check, applies_to=lambda target: target.locations.manifests)
register(Rule("dropped-link", __doc__, _EXAMPLE, _CHECK, reports=FaultKind.DROPPED_LINK))
