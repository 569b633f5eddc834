"""Finds skills for a name, some keywords or a whole request: names first, and then by relevance."""

import argparse
from collections.abc import Iterable
from typing import Any

from skill_lsp.cli.headless import (
    Answer,
    add_limit_option,
    add_project_options,
    answer_for_each_target,
    entry_json,
    limit_of,
    with_note_of_rest,
)
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.terminal import table
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.search.match import Match
from skill_lsp.resolver.search.ranking import ranked_with_bodies
from skill_lsp.targets.catalog.entry import active
from skill_lsp.text.masking import masked

_SHOWN_DESCRIPTION = 60
_SHOWN_WORDS = 4


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="with none, every skill is listed")
    add_limit_option(parser, "results")
    add_project_options(parser)


def run(options: argparse.Namespace) -> int:
    def ask(catalogs: list[Catalog]) -> Iterable[Answer]:
        lists, query = [active(catalog.entries) for catalog in catalogs], " ".join(options.query)
        return map(answer, ranked_with_bodies(lists, query, catalogs[0].env.disk, map_on_all_cores))

    def answer(found: list[Match]) -> Answer:
        shown = found[: limit_of(options)]
        return Answer(
            lambda: {"skills": list(map(_as_json, shown)), "total": len(found)},
            lambda: _as_text(shown, len(found)),
        )

    return answer_for_each_target(options, ask)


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
    return with_note_of_rest(table(("skill", "matched", "description"), rows), total - len(matches))


def _matched(match: Match) -> str:
    if match.is_by_name:
        return "the name"
    words = [*match.words, *(f"({word})" for word in match.body_words)]
    hidden = len(words) - _SHOWN_WORDS
    return " ".join(words[:_SHOWN_WORDS]) + (f" +{hidden}" if hidden > 0 else "")
