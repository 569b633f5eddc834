"""Resolves one turn as an agent would, and shows what the model would get. No model is called."""

import argparse
import json
import re
from functools import partial
from typing import Any

from skill_lsp.cli.headless import Answer, add_project_options, answer_for_each_target, match_json
from skill_lsp.cli.options import add_model_option
from skill_lsp.cli.terminal import Painter, printable, quoted_block, table, wrapped
from skill_lsp.resolver.catalog import DEFAULT_TIMEOUT, Catalog
from skill_lsp.resolver.triggering.choice import Choice, model_choice
from skill_lsp.targets.calling.turn import Turn
from skill_lsp.text.wording import series

_SHOWN_WORDS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("message", metavar="MESSAGE", help="what the user types, such as '/deploy staging'")
    add_project_options(parser)
    add_model_option(parser)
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
        choice = model_choice(catalog, turn)
        return Answer(
            lambda: _as_json(turn, choice), lambda: _as_text(turn, choice), turn.resolved, is_exact=True
        )

    # With several targets, each command would run once for each.
    return answer_for_each_target(options, partial(map, answer), only_one="--exec" if options.exec else "")


def _as_json(turn: Turn, choice: Choice | None) -> dict[str, Any]:
    if choice is None:
        return turn.as_json()
    return turn.as_json() | {key: list(map(match_json, matches)) for key, matches in choice._asdict().items()}


def _choice_lines(choice: Choice) -> list[str]:
    lines = [wrapped("The model chooses whether to use a skill, from what its listing says.")]
    if choice.candidates:
        rows = [
            (
                match.entry.name,
                "its description" if match.entry.description else "only its name",
                " ".join(match.words[:_SHOWN_WORDS]),
            )
            for match in choice.candidates
        ]
        lines.append(wrapped("Likely candidates, as an estimate from the words that match:"))
        lines.append(table(("skill", "the model sees", "matched"), rows, fitted=2))
    else:
        lines.append(
            wrapped("No listed skill has these words. That is only an estimate: a model knows synonyms.")
        )
    if choice.crowded_out:
        names = [match.entry.name for match in choice.crowded_out]
        lines.append(
            wrapped(
                f"The budget hides the matching words of {series(names)}. See `skill-lsp show {names[0]}`."
            )
        )
    return lines


def _as_text(turn: Turn, choice: Choice | None) -> str:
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
    if choice:
        lines += _choice_lines(choice)
    elif turn.resolved and not turn.skills:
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
