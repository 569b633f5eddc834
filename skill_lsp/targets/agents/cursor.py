"""Cursor, from its documentation, which says little about loading. Nothing here is an error."""

from functools import cached_property
from typing import TYPE_CHECKING

from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import LENIENT
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.syntax import CommandSyntax
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.precedence import clashes, report_either_used
from skill_lsp.targets.discovery.locations import Locations
from skill_lsp.targets.discovery.roots import ANY_DEPTH, Walk
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.targets.loading.parsing import Parsing
from skill_lsp.targets.target import register
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code

if TYPE_CHECKING:
    from skill_lsp.targets.plugins.format import PluginFormat

_MANIFEST = ".cursor-plugin/plugin.json"
_BUNDLED = frozenset(
    "automate babysit canvas create-hook create-rule create-skill create-subagent cursor-blame loop "
    "migrate-to-skills review review-bugbot review-security sdk shell split-to-prs statusline "
    "update-cli-config update-cursor-settings".split()
)

_WALK = Walk(max_depth=ANY_DEPTH, hidden=True, skipped_folders=("node_modules",))
_ROOTS = dict.fromkeys((".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"), _WALK)


@register
class Cursor(Agent):
    id = "cursor"
    title = "Cursor"
    release = "its documentation of 2026-08-14"
    basis = "docs"
    is_certain = False

    locations = Locations(
        project_roots=_ROOTS,
        user_roots=_ROOTS,
        walk=_WALK,
        own_folders=(".cursor",),
        manifests=(_MANIFEST,),
    )
    parsing = Parsing(
        needs_utf8=False,
        dialect=LENIENT,
        coercions=(scalars.as_written,),
    )
    name_folder_mismatch = "discouraged"
    commands = CommandSyntax(sigil="/")

    @cached_property
    def plugin_format(self) -> "PluginFormat":
        from skill_lsp.targets.plugins.format import UndocumentedPlugins

        return UndocumentedPlugins(_MANIFEST, _WALK)

    def identify(self, skill: ParsedSkill) -> None:
        super().identify(skill)
        skill.name = skill.candidate.default_name

    def arrange(self, entries: list[Entry], env: Environment) -> None:
        for group in clashes(entries):
            report_either_used(group, env, "use either of them")
        self.give_commands(entries)
        for entry in active(entries):
            if entry.name in _BUNDLED:
                cause = f"{code('/' + entry.name)} is a built-in command"
                entry.report(
                    FaultKind.BUILTIN_COLLISION, "alters", cause, "use either of them", "Rename the skill."
                )
