"""Shows every file that an agent would consider, and what becomes of it."""

import argparse

from skill_lsp.cli.headless import Answer, add_project_options, answer_for_each_target, entry_json
from skill_lsp.cli.terminal import table
from skill_lsp.resolver.catalog import Catalog

configure = add_project_options


def run(options: argparse.Namespace) -> int:
    return answer_for_each_target(options, _answer)


def _answer(catalog: Catalog) -> Answer:
    return Answer(
        lambda: {"skills": [entry_json(entry) for entry in catalog.entries]}, lambda: _as_text(catalog)
    )


def _as_text(catalog: Catalog) -> str:
    rows = [
        (e.name, e.status, e.command or "", catalog.env.short_path(e.path), e.reason or e.condition or "")
        for e in sorted(catalog.entries, key=lambda entry: entry.name)
    ]
    if rows:
        return table(("name", "status", "command", "path", "reason"), rows)
    return "No skills are where this agent looks. Try a library with --skills-dir DIR."
