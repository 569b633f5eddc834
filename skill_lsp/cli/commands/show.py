"""Says whether a skill can trigger in your agents, what is in the way, and what each target makes of it."""

import argparse
import os
from typing import Any

from skill_lsp.cli.headless import add_project_options, entry_json, match_json, open_project
from skill_lsp.cli.options import add_model_option, named_targets
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.path_arguments import path_argument
from skill_lsp.cli.terminal import (
    Painter,
    as_json,
    print_error,
    printable,
    table,
    wrapped,
)
from skill_lsp.cli.verdicts import verdict_sections
from skill_lsp.document.source import Document
from skill_lsp.resolver.locate import NoSuchSkill
from skill_lsp.resolver.preview import listing_line, preview
from skill_lsp.resolver.results import TargetResult
from skill_lsp.resolver.triggering.explanation import AgentVerdict, Explanation
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.wording import counted

_DESCRIBING_FIELDS = ("description", "license", "compatibility")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("skill", metavar="NAME|PATH", help="a skill's name or command, or its file or folder")
    add_project_options(parser)
    add_model_option(parser)


def run(options: argparse.Namespace) -> int:
    project, targets = open_project(options, options.model), named_targets(options)
    typed = path_argument(options.skill)
    try:
        found = Explanation(
            project, typed if os.path.exists(typed) else options.skill, targets, map_on_all_cores
        )
    except NoSuchSkill as error:
        print_error(str(error))
        if options.format == "json":
            print(as_json({"path": None, "targets": []}))
        return 1
    if options.format == "json":
        print(as_json(_as_json(found)))
    else:
        path = project.layout.environment(project.folder).short_path(found.path)
        print(_as_text(found, path, is_folded=not (targets or project.config.settings.targets)))
    return 0


def _as_json(found: Explanation) -> dict[str, Any]:
    return {
        "path": found.path,
        **_about(found.document),
        "verdicts": list(map(_verdict_json, found.verdicts)),
        "competitors": list(map(match_json, found.competitors)),
        "targets": list(map(_row, found.results)),
    }


def _verdict_json(verdict: AgentVerdict) -> dict[str, Any]:
    return verdict._asdict() | {"obstacles": [obstacle._asdict() for obstacle in verdict.obstacles]}


def _about(document: Document) -> dict[str, str | None]:
    about = {name: document.written(name) for name in _DESCRIBING_FIELDS}
    return about | {"argument_hint": _written_hint(document)}


def _written_hint(document: Document) -> str | None:
    """Without quotes, `[file]` is a list to YAML, so a hint that is not text is given as it is written."""
    header = document.frontmatter
    if header is None or "argument-hint" not in header.entries:
        return None
    value = header.entries["argument-hint"][1]
    return value.text if value.kind == "scalar" else header.span(value).of(document.text)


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


def _as_text(found: Explanation, path: str, *, is_folded: bool) -> str:
    paint = Painter()
    about = _about(found.document)
    if any(" ".join((about["description"] or "").split()) in (one.line or "") for one in found.verdicts[:1]):
        del about["description"]
    facts = [
        wrapped(f"{name.replace('_', ' ')}: {' '.join(value.split())}", hanging="  ")
        for name, value in about.items()
        if value
    ]
    rows = list(map(_row, found.own_results.values() if is_folded else found.results))
    sections = [
        paint(printable(path), "bold"),
        *verdict_sections(found),
        "\n".join(facts),
        *_tables(rows, found),
    ]
    if is_folded and rows:
        others = counted(len(TARGETS) - len(found.own_targets), "other target")
        sections.append(paint(f"See the {others} with --target all.", "dim"))
    return "\n\n".join(filter(None, sections))


def _status(row: dict[str, Any]) -> str:
    status: str = "unknown" if row["outcome"] == "unknown" else row["status"]
    return f"{status}*" if _is_judged_as_if_installed(row) else status


def _is_judged_as_if_installed(row: dict[str, Any]) -> bool:
    return not row["installed"] and not isinstance(TARGETS[row["target"]], Installer)


def _tables(rows: list[dict[str, Any]], found: Explanation) -> list[str]:
    if not rows:
        return []
    tables = [_targets_table(rows, found)]
    if direct := [(row["target"], "tool", row["dispatch"]["tool"]) for row in rows if row["dispatch"]]:
        tables.append(table(("dispatch in", "mode", "calls"), direct))
    hooks = [
        (row["target"], hook["event"], hook["matcher"] or "", hook["command"])
        for row in rows
        for hook in row["hooks"]
    ]
    if hooks:
        tables.append(table(("hooks in", "at", "matching", "runs"), hooks))
    return tables


def _targets_table(rows: list[dict[str, Any]], found: Explanation) -> str:
    explained = {verdict.target for verdict in found.verdicts if verdict.obstacles}
    has_other_names = any(row["name"] != found.name for row in rows)
    cells = [
        (
            row["target"],
            _status(row),
            row["name"] if has_other_names else "",
            row["command"] or "",
            ", ".join(row["ignored_fields"]),
            "" if row["target"] in explained else row["reason"] or "",
        )
        for row in rows
    ]
    text = table(("target", "status", "name", "command", "ignored fields", "reason"), cells, fitted=3)
    if any(map(_is_judged_as_if_installed, rows)):
        text += Painter()(
            "\n* if it were installed: the file is not in a folder that this agent reads", "dim"
        )
    return text
