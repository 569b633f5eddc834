"""Lists what skills can do, and warns of risky content. It reads every file, and runs and fetches nothing."""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from skill_lsp.cli.formats.json import finding_json
from skill_lsp.cli.formats.text import render_finding, severity_counts
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.path_arguments import path_arguments
from skill_lsp.cli.terminal import CannotRun, Painter, as_json_records, printable
from skill_lsp.files.paths import on_disk, parent, shown
from skill_lsp.lint.severity import SEVERITIES
from skill_lsp.review.audit import Audit, audit
from skill_lsp.review.capabilities.capability import CAPABILITY_KINDS, Capability, CapabilityKind
from skill_lsp.review.inspection import Inventory
from skill_lsp.text.wording import counted

# For each kind, its heading and what to call one of them.
_WORDS: dict[CapabilityKind, tuple[str, str]] = {
    "shell": ("Runs when it is called, without asking", "inline command"),
    "hook": ("Runs by itself, as a hook", "hook"),
    "tool": ("Lets the model use, without asking", "pre-approved tool"),
    "credential": ("Credentials that it reads or names", "credential"),
    "host": ("Hosts in its scripts and commands", "host"),
    "script": ("Scripts", "script"),
}
_CLOSING = (
    "This is an inventory, not a verdict. Read what the skills run, and what they tell the model to do."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="folders and zips (default: this folder)")
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(options: argparse.Namespace) -> int:
    try:
        result = audit(*(path or "/" for path in path_arguments(options.paths)), mapper=map_on_all_cores)
    except ValueError as error:
        raise CannotRun(str(error)) from None
    here = on_disk(".")
    print(_as_json(result, here) if options.format == "json" else "\n\n".join(_blocks(result, here)))
    return int(any(finding.severity != "info" for finding in result.findings))


def _as_json(result: Audit, here: str) -> str:
    skills = [
        {
            "name": one.name,
            "path": shown(one.path, here),
            "kind": one.kind,
            "capabilities": [
                each._replace(path=shown(each.path, here))._asdict() for each in one.capabilities
            ],
        }
        for one in result.skills
    ]
    report = {
        "skills": skills,
        "findings": [finding_json(shown(finding.path, here), finding) for finding in result.findings],
        "unread": [{"path": shown(path, here), "reason": reason} for path, reason in result.unread],
        "files_read": result.files_read,
    }
    return as_json_records(report, "name", "path")


def _blocks(result: Audit, here: str) -> Iterator[str]:
    paint = Painter()
    skills = [one for one in result.skills if one.kind == "skill"]
    subject = printable(skills[0].name) if len(skills) == 1 else counted(len(skills), "skill")
    totals = (
        f"Audited {subject}: {severity_counts(result.findings)}. "
        f"Read {counted(result.files_read, 'file')}"
        + (f", and could not read {len(result.unread):,}." if result.unread else ".")
    )
    yield f"{paint(totals, 'bold')}\n{_amounts([each for one in result.skills for each in one.capabilities])}"
    for finding in sorted(result.findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        yield render_finding(shown(finding.path, here), finding, paint)
    yield from ("\n".join(_inventory(one, here, paint)) for one in result.skills if one.capabilities)
    idle = sum(not one.capabilities for one in skills)
    if idle and len(result.skills) > idle:
        yield f"{counted(idle, 'other skill')}: only text for the model."
    if result.unread:
        rows = (f"  {printable(shown(path, here))}: {printable(reason)}" for path, reason in result.unread)
        yield "\n".join([paint("Not read", "bold"), *rows])
    # After a long report, the end is what is on the screen.
    has_details = result.findings or result.unread or any(one.capabilities for one in result.skills)
    yield f"{paint(totals, 'bold')}\n{_CLOSING}" if has_details and len(result.skills) > 1 else _CLOSING


def _amounts(capabilities: list[Capability]) -> str:
    distinct = {(one.kind, one.path if one.kind == "script" else one.detail) for one in capabilities}
    counts = Counter(kind for kind, _ in distinct)
    amounts = [counted(counts[kind], _WORDS[kind][1]) for kind in CAPABILITY_KINDS if counts[kind]]
    if not amounts:
        return "Found no inline shell, hook, pre-approved tool, credential, host or script."
    return f"Found {', '.join(amounts)}."


def _inventory(inventory: Inventory, here: str, paint: Painter) -> Iterator[str]:
    folder = parent(inventory.path) if inventory.kind == "skill" else inventory.path
    title = {"skill": inventory.name, "plugin": f"Plugin {inventory.name}", "folder": "Other files"}
    yield f"{paint(printable(title[inventory.kind]), 'bold')}  {paint(printable(shown(folder, here)), 'dim')}"
    for kind, group in groupby(inventory.capabilities, key=lambda one: one.kind):
        yield f"  {_WORDS[kind][0]}"
        for one in group:
            place = printable(f"{shown(one.path, folder)}:{one.line}")
            if kind == "shell":
                place += f", in {', '.join(one.targets)}"
            detail = printable(one.detail)
            yield f"    {detail}" if kind == "script" else f"    {detail}  {paint(place, 'dim')}"
