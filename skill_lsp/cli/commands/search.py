"""Finds skills: fuzzy matches on the name first, then whole words in the description, tags and triggers."""

import argparse

from skill_lsp.cli.headless import Answer, add_project_options, answer_for_each_target, entry_json
from skill_lsp.cli.terminal import table
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.catalog.entry import Entry

_SHOWN_DESCRIPTION = 80


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="with none, every skill is listed")
    parser.add_argument(
        "--limit", type=int, default=10, metavar="N", help="the most results, or 0 for all (default 10)"
    )
    add_project_options(parser)


def run(options: argparse.Namespace) -> int:
    def answer(catalog: Catalog) -> Answer:
        found = catalog.search(" ".join(options.query))
        shown = found[: options.limit] if options.limit > 0 else found
        return Answer(
            lambda: {"skills": [entry_json(entry) for entry in shown], "total": len(found)},
            lambda: _as_text(shown, len(found)),
        )

    return answer_for_each_target(options, answer)


def _as_text(entries: list[Entry], total: int) -> str:
    if not entries:
        return "No skill matches."
    rows = []
    for entry in entries:
        text = " ".join(entry.description.split())
        if len(text) > _SHOWN_DESCRIPTION:
            text = text[:_SHOWN_DESCRIPTION] + "…"
        rows.append((entry.name, entry.command or "", text))
    more = f"\n{total - len(entries):,} more; see them with --limit 0." if total > len(entries) else ""
    return table(("name", "command", "description"), rows) + more
