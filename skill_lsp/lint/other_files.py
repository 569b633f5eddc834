"""Findings that belong to no one skill: on folders, and on agents' config files."""

from collections.abc import Iterable

from skill_lsp.document.source import Document
from skill_lsp.files.disk import link_leaves_project
from skill_lsp.files.paths import parent
from skill_lsp.lint.finding import Finding, Snippet, Verdict, merge
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.registry import STANDARD
from skill_lsp.text.faults import FILE_START, Problem


def check_other_files(workspace: Workspace, skill_sets: Iterable[SkillSet]) -> list[Finding]:
    layout = workspace.layout
    verdicts: dict[str, list[Verdict]] = {}
    for path, reason in workspace.unlisted.items():
        cause = f"The folder cannot be read ({reason}), so it was not checked"
        verdicts[path] = [Verdict(Problem("unreadable-file", "alters", FILE_START, cause), STANDARD, path)]
    for path in layout.discovery.closed_links:
        problem = link_leaves_project(layout.disk.real(path)).fault.costing("alters")
        verdicts[path] = [Verdict(problem, STANDARD, path)]
    for path in layout.disregarded:
        cause = "This file is inside a skill's folder, so it does not count"
        remedy = "Move what it says to the project's own config or baseline."
        verdicts[path] = [
            Verdict(Problem("ignored-config", "harmless", FILE_START, cause, remedy=remedy), STANDARD, path)
        ]
    findings = [
        finding for path, group in verdicts.items() for finding in _merged(group, Document(path, ""), layout)
    ]
    return findings + _of_agent_configs(layout, skill_sets)


def _of_agent_configs(layout: Layout, skill_sets: Iterable[SkillSet]) -> list[Finding]:
    verdicts: dict[str, list[Verdict]] = {}
    for skill_set in skill_sets:
        for path, fault in sorted(skill_set.env.faults.items()):
            # That skill-lsp did not read a file does not mean that the agent cannot.
            is_malformed = fault.rule == "malformed-agent-config"
            problem = fault.costing("alters", "miss all of this file's settings" if is_malformed else "")
            verdicts.setdefault(path, []).append(Verdict(problem, skill_set.target, path))
    # A config file may hold credentials of any form, so none of its text is shown.
    return [
        finding._replace(snippet=Snippet("", FILE_START))
        for path, group in verdicts.items()
        for finding in _merged(group, layout.disk.read(path), layout)
    ]


def _merged(group: list[Verdict], document: Document, layout: Layout) -> list[Finding]:
    path = group[0].path
    return merge(group, document, layout.at(parent(path)).config.settings_for(path).levels)
