"""Shows every file that an agent would consider, and what becomes of it."""

import argparse
from collections import Counter
from collections.abc import Iterator
from functools import partial

from skill_lsp.cli.headless import Answer, add_project_options, answer_for_each_target, entry_json
from skill_lsp.cli.options import add_model_option
from skill_lsp.cli.terminal import Painter, printable, terminal_width, wrapped
from skill_lsp.cli.verdicts import LABELS
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.triggering.obstacles import SkillObstacle, problems
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.text.units import display_width
from skill_lsp.text.wording import counted

_STATUS_WIDTH = len("shadowed")
_USUAL_WIDTH = 100
_NOTHING = "No skills are where this agent looks. Try a library with --skills-dir DIR."


def configure(parser: argparse.ArgumentParser) -> None:
    add_project_options(parser)
    add_model_option(parser)
    summary = "only the skills that something keeps from the model, each with the cause and the remedy"
    parser.add_argument("--problems", action="store_true", help=summary)


def run(options: argparse.Namespace) -> int:
    return answer_for_each_target(options, partial(map, _problems_answer if options.problems else _answer))


def _answer(catalog: Catalog) -> Answer:
    return Answer(
        lambda: {"skills": [entry_json(entry) for entry in catalog.entries]}, lambda: _as_text(catalog)
    )


def _problems_answer(catalog: Catalog) -> Answer:
    found = problems(catalog)
    return Answer(
        lambda: {"skills": [entry_json(entry) | {"obstacle": one._asdict()} for entry, one in found.items()]},
        lambda: _problems_as_text(catalog, found),
    )


def _as_text(catalog: Catalog) -> str:
    if not catalog.entries:
        return _NOTHING
    by_root: dict[str, list[Entry]] = {}
    for entry in catalog.entries:
        by_root.setdefault(entry.candidate.root.path, []).append(entry)
    statuses = Counter(entry.status for entry in catalog.entries)
    summary = f"{counted(len(catalog.entries), 'skill')}: "
    summary += ", ".join(f"{count:,} {status}" for status, count in statuses.most_common()) + "."
    found = problems(catalog)
    if found:
        summary += f" See the {counted(len(found), 'problem')} with --problems."
    paint, lines = Painter(), [wrapped(summary)]
    for root, entries in by_root.items():
        lines += ["", paint(printable(catalog.env.short_path(root) + "/"), "dim")]
        for entry in sorted(entries, key=lambda entry: (entry.status == "active", entry.name)):
            lines += _rows(entry, found.get(entry))
    return "\n".join(lines)


def _rows(entry: Entry, problem: SkillObstacle | None) -> Iterator[str]:
    """The command stands for the name, and the name for the file, unless they differ."""
    candidate, command = entry.candidate, entry.command
    is_named_by_command = command is not None and command[1:] == entry.name
    details = [command] if command and not is_named_by_command else []
    if candidate.parts != (entry.name.rpartition(":")[2], SKILL_FILE):
        details.append("/".join(candidate.parts))
    if problem and entry.status == "active":
        details.append(LABELS[problem.kind])
    name = command if command and is_named_by_command else entry.name
    row = printable(f"  {entry.status:{_STATUS_WIDTH}}  {name}")
    detail = printable(f"({', '.join(details)})") if details else ""
    indent, width = " " * 6, terminal_width()
    if width is None or display_width(f"{row}  {detail}") <= width or not detail:
        yield f"{row}  {detail}".rstrip()
    else:
        yield from (row, wrapped(detail, indent))
    if reason := entry.reason or entry.condition:
        yield wrapped(reason, indent)


def _problems_as_text(catalog: Catalog, found: dict[Entry, SkillObstacle]) -> str:
    if not catalog.entries:
        return _NOTHING
    groups: dict[SkillObstacle, list[Entry]] = {}
    for entry, obstacle in found.items():
        groups.setdefault(obstacle, []).append(entry)
    paint, total = Painter(), counted(len(catalog.entries), "skill")
    lines = [f"{counted(len(found), 'problem') if found else 'No problems'} in {total}."]
    # A long group comes last, where it hides no other.
    for obstacle, entries in sorted(groups.items(), key=lambda group: len(group[1])):
        subject = counted(len(entries), "skill") if entries[1:] else catalog.env.short_path(entries[0].path)
        lines += ["", paint(wrapped(f"{subject}: {LABELS[obstacle.kind]}.", hanging="  "), "warning")]
        lines.append(wrapped(obstacle.cause, "  "))
        if obstacle.remedy:
            lines.append(wrapped(f"Fix: {obstacle.remedy}", "  "))
        if entries[1:]:
            names = ", ".join(sorted(entry.name for entry in entries))
            lines.append(wrapped(names, "    ", usual_width=_USUAL_WIDTH))
    return "\n".join(lines)
