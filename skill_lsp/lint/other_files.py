"""Findings that belong to no one skill: on folders and on skill-lsp's own configs."""

from collections.abc import Iterable, Iterator

from skill_lsp.document.source import Document
from skill_lsp.files.disk import link_leaves_project
from skill_lsp.files.paths import parent
from skill_lsp.lint.finding import Finding, FindingBuilder, without_snippet
from skill_lsp.lint.registry import reported
from skill_lsp.lint.suppression import find_comments, is_silenced
from skill_lsp.resolver.config import ConfigError
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.registry import STANDARD
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import FILE_START, FaultKind, Problem


def check_other_files(workspace: Workspace, config_errors: Iterable[ConfigError]) -> list[Finding]:
    layout = workspace.layout
    findings = []
    for path, problem in _of_whole_files(workspace):
        findings += findings_in(Document(path, ""), [(problem, STANDARD)], layout)
    for error in config_errors:
        findings += findings_in(
            layout.disk.read(error.path), [(error.fault.costing("rejects"), STANDARD)], layout
        )
    return findings


def findings_in(document: Document, problems: list[tuple[Problem, Target]], layout: Layout) -> list[Finding]:
    builder = FindingBuilder(document, layout.at(parent(document.path)).config, layout.disk.read)
    for problem, target in problems:
        builder.add(reported([problem]), target, document.path)
    comments = find_comments(document)
    return [without_snippet(finding) for finding in builder.findings() if not is_silenced(finding, comments)]


def _of_whole_files(workspace: Workspace) -> Iterator[tuple[str, Problem]]:
    for path, reason in workspace.unlisted.items():
        cause = f"The folder cannot be read ({reason}), so it was not checked"
        yield path, FaultKind.UNREADABLE_FILE.at(FILE_START, cause).costing("alters")
    for path in workspace.layout.discovery.closed_links:
        yield path, link_leaves_project(workspace.disk.real(path)).fault.costing("alters")
    for path in workspace.layout.disregarded:
        cause = "This file is inside a skill's folder, so it does not count"
        remedy = "Move what it says to the project's own config or baseline."
        yield path, FaultKind.IGNORED_CONFIG.at(FILE_START, cause, remedy).costing("harmless")
