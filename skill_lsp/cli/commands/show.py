"""Shows one skill across the targets: whether it loads, its name and command, and what is ignored."""

import argparse
import os
from typing import Any

from skill_lsp.cli.headless import add_project_options, entry_json, open_project
from skill_lsp.cli.options import add_model_option, named_targets
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.path_arguments import path_argument
from skill_lsp.cli.terminal import Painter, as_json, print_error, printable, table
from skill_lsp.document.source import Document
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.locate import NoSuchSkill, entries_named, file_at
from skill_lsp.resolver.preview import listing_line, preview
from skill_lsp.resolver.project import Project
from skill_lsp.resolver.results import Results, TargetResult
from skill_lsp.resolver.skill_set import SkillSet
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import TARGETS

_DESCRIBING_FIELDS = ("license", "compatibility")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("skill", metavar="NAME|PATH", help="a skill's name or command, or its file or folder")
    add_project_options(parser)
    add_model_option(parser)


def run(options: argparse.Namespace) -> int:
    project, targets = open_project(options, options.model), named_targets(options)
    path = _locate(project, options.skill, [target.id for target in targets])
    workspace = Workspace(project.layout, list(TARGETS.values()))
    file = workspace.file_at(path) if path else None
    if file is None:
        if path:
            print_error(f"`{options.skill}` is not a skill, or the config excludes it.")
        if options.format == "json":
            print(as_json({"path": None, "targets": []}))
        return 1
    document = workspace.disk.read(file.path)
    all_results = Results(workspace)
    wanted = targets or project.config.settings.targets or TARGETS.values()
    results = [result for target in wanted if (result := all_results.of(file, document, target))]
    _arrange_among_all(results, project, has_extra_roots=bool(options.skills_dir))
    entries = document.frontmatter.entries if document.frontmatter else {}
    about = {
        name: entries[name][1].text if name in entries else None
        for name in ("description", *_DESCRIBING_FIELDS)
    }
    about["argument_hint"] = _written_hint(document)
    rows = [_row(one) for one in results]
    facts = {"path": file.path, **about, "targets": rows}
    shown_path = project.layout.environment(project.folder).short_path(file.path)
    print(as_json(facts) if options.format == "json" else _as_text(shown_path, about, rows))
    return 0


def _arrange_among_all(results: list[TargetResult], project: Project, *, has_extra_roots: bool) -> None:
    """A skill's line in the listing depends on all the skills that the agent has, not only on its rivals."""
    if has_extra_roots:
        catalogs = project.catalogs([result.target for result in results], map_on_all_cores)
    else:
        results = [result for result in results if result.skill.candidate.root.scope != "loose"]
        catalogs = Catalog.of_sets([_skill_set(result, project) for result in results], map_on_all_cores)
    for result, catalog in zip(results, catalogs, strict=True):
        if any(entry.candidate.real == result.skill.candidate.real for entry in catalog.entries):
            result.catalog = catalog


def _skill_set(result: TargetResult, project: Project) -> SkillSet:
    """That of an agent which is started in the project, unless the skill belongs to another."""
    here = project.layout.project_set(result.target, project.folder)
    return here if here.candidate(result.skill.candidate.real) else result.assignment.skill_set


def _written_hint(document: Document) -> str | None:
    """Without quotes, `[file]` is a list to YAML, so a hint that is not text is given as it is written."""
    header = document.frontmatter
    if header is None or "argument-hint" not in header.entries:
        return None
    value = header.entries["argument-hint"][1]
    return value.text if value.kind == "scalar" else header.span(value).of(document.text)


def _locate(project: Project, wanted: str, targets: list[str]) -> str | None:
    typed = path_argument(wanted)
    try:
        path = file_at(project, typed if os.path.exists(typed) else wanted)
        return path or entries_named(project, wanted, targets, map_on_all_cores)[0].path
    except NoSuchSkill as error:
        print_error(str(error))
        return None


def _row(one: TargetResult) -> dict[str, Any]:
    turn = preview(one).turn
    return {
        "target": one.target.id,
        **entry_json(one.entry),
        **one.as_json(),
        "line": listing_line(one),
        "ignored_fields": one.ignored_fields,
        "hooks": [hook._asdict() for hook in turn.hooks],
        "dispatch": turn.dispatch and turn.dispatch._asdict(),
    }


def _status(row: dict[str, Any]) -> str:
    status: str = "unknown" if row["outcome"] == "unknown" else row["status"]
    return f"{status}*" if _is_judged_as_if_installed(row) else status


def _is_judged_as_if_installed(row: dict[str, Any]) -> bool:
    return not row["installed"] and not isinstance(TARGETS[row["target"]], Installer)


def _as_text(path: str, about: dict[str, str | None], rows: list[dict[str, Any]]) -> str:
    paint = Painter()
    lines = [paint(printable(path), "bold")]
    lines += [
        f"{paint(name.replace('_', ' ') + ':', 'dim')} {printable(' '.join(value.split()))}"
        for name, value in about.items()
        if value
    ]
    cells = [
        (
            row["target"],
            _status(row),
            row["name"],
            row["command"] or "",
            ", ".join(row["ignored_fields"]),
            row["reason"] or "",
        )
        for row in rows
    ]
    lines += ["", table(("target", "status", "name", "command", "ignored fields", "reason"), cells)]
    if any(map(_is_judged_as_if_installed, rows)):
        lines.append(
            paint("* if it were installed: the file is not in a folder that this agent reads", "dim")
        )
    if direct := [(row["target"], "tool", row["dispatch"]["tool"]) for row in rows if row["dispatch"]]:
        lines += ["", table(("dispatch in", "mode", "calls"), direct)]
    hooks = [(row["target"], hook) for row in rows for hook in row["hooks"]]
    if hooks:
        cells_of_hooks = [
            (target, hook["event"], hook["matcher"] or "", hook["command"]) for target, hook in hooks
        ]
        lines += ["", table(("hooks in", "at", "matching", "runs"), cells_of_hooks)]
    return "\n".join(lines)
