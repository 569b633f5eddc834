"""Finds skills for a name, some keywords or a whole request: names first, and then by relevance."""

import argparse
from typing import Any

from skill_lsp.cli.headless import Answer, add_project_options, answer_for_each_target, entry_json
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.terminal import table
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.search.match import Match
from skill_lsp.text.masking import masked

_SHOWN_DESCRIPTION = 60
_SHOWN_WORDS = 4


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="with none, every skill is listed")
    parser.add_argument(
        "--limit", type=int, default=10, metavar="N", help="the most results, or 0 for all (default 10)"
    )
    add_project_options(parser)


def run(options: argparse.Namespace) -> int:
    def answer(catalog: Catalog) -> Answer:
        found = catalog.matches(" ".join(options.query), map_on_all_cores)
        shown = found[: options.limit] if options.limit > 0 else found
        return Answer(
            lambda: {"skills": list(map(_as_json, shown)), "total": len(found)},
            lambda: _as_text(shown, len(found)),
        )

    return answer_for_each_target(options, answer)


def _as_json(match: Match) -> dict[str, Any]:
    matched = {"name": match.is_by_name, "description": match.words, "body": match.body_words}
    return entry_json(match.entry) | {"score": round(match.score, 2), "matched": matched}


def _as_text(matches: list[Match], total: int) -> str:
    if not matches:
        return "No skill matches."
    rows = []
    for match in matches:
        text = " ".join(masked(match.entry.description).split())
        if len(text) > _SHOWN_DESCRIPTION:
            text = text[:_SHOWN_DESCRIPTION] + "…"
        rows.append((match.entry.command or match.entry.name, _matched(match), text))
    more = f"\n{total - len(matches):,} more; see them with --limit 0." if total > len(matches) else ""
    return table(("skill", "matched", "description"), rows) + more


def _matched(match: Match) -> str:
    if match.is_by_name:
        return "the name"
    words = [*match.words, *(f"({word})" for word in match.body_words)]
    hidden = len(words) - _SHOWN_WORDS
    return " ".join(words[:_SHOWN_WORDS]) + (f" +{hidden}" if hidden > 0 else "")
