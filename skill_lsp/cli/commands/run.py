"""Resolves one turn as an agent would, and shows what the model would get. No model is called."""

import argparse
import json
import re

from skill_lsp.cli.headless import Answer, add_project_options, answer_for_each_target
from skill_lsp.cli.terminal import Painter, printable, quoted_block
from skill_lsp.resolver.catalog import DEFAULT_TIMEOUT, Catalog
from skill_lsp.targets.calling.turn import Turn


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("message", metavar="MESSAGE", help="what the user types, such as '/deploy staging'")
    add_project_options(parser)
    parser.add_argument(
        "--exec", action="store_true", help="run the skills' inline shell; only for skills you trust"
    )
    summary = f"seconds for each inline command (default {DEFAULT_TIMEOUT:g})"
    parser.add_argument("--timeout", type=_seconds, default=DEFAULT_TIMEOUT, metavar="S", help=summary)
    summary = "approve an installed skill's hooks; may be repeated"
    parser.add_argument("--grant", action="append", default=[], metavar="FINGERPRINT", help=summary)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,6}(?:\.[0-9]+)?", text):
        raise argparse.ArgumentTypeError("give a number of seconds, such as 30")
    return float(text)


def run(options: argparse.Namespace) -> int:
    def answer(catalog: Catalog) -> Answer:
        turn = catalog.run(
            options.message, grants=options.grant, execute=options.exec, timeout=options.timeout
        )
        return Answer(turn.as_json, lambda: _as_text(turn), turn.resolved, is_exact=True)

    # With several targets, each command would run once for each.
    return answer_for_each_target(options, answer, only_one="--exec" if options.exec else "")


def _as_text(turn: Turn) -> str:
    paint = Painter()

    def fact(label: str, value: str) -> str:
        return f"{paint(label + ':', 'dim')} {printable(value)}"

    lines = []
    for active in turn.skills:
        how = f"{turn.env.short_path(active.skill.candidate.path)}, via {active.via}"
        if active.fork:
            how += f", forked as {active.subagent}" if active.subagent else ", forked"
        lines.append(fact("skill", f"{active.name} ({how})"))
        lines += [quoted_block(active.prompt)] if active.prompt else []
    if turn.resolved and not turn.skills:
        lines.append("No skill joins this turn.")
    lines += [fact("attached", turn.env.short_path(path)) for path in turn.attachments]
    if turn.resolved and turn.user_message:
        lines.append(fact("user message", turn.user_message))
    if turn.mode:
        lines.append(fact("mode", turn.mode))
    if turn.withheld_tools:
        lines.append(fact("withheld tools", ", ".join(turn.withheld_tools)))
    for hook in turn.hooks:
        matcher = f" matching {hook.matcher}" if hook.matcher else ""
        grant = f" [{hook.fingerprint}]" if hook.fingerprint else ""
        label = "hook" if hook.registered else "hook, not registered"
        lines.append(fact(label, f"{hook.command} at {hook.event}{matcher}{grant}"))
    if turn.dispatch:
        lines.append(
            fact("dispatch", f"{turn.dispatch.tool} {json.dumps(turn.dispatch.input, ensure_ascii=False)}")
        )
    return "\n".join(lines + [fact("note", note) for note in turn.notes])
