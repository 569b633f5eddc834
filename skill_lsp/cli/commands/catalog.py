"""Shows the listing of skills that the model is given, its budget, and what is cut short or left out."""

import argparse
from typing import Any

from skill_lsp.cli.headless import Answer, add_project_options, answer_for_each_target
from skill_lsp.cli.options import add_model_option
from skill_lsp.cli.terminal import printable, quoted_block
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.catalog.listing import ModelListing
from skill_lsp.text.units import UNIT_NAMES
from skill_lsp.text.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    add_project_options(parser)
    add_model_option(parser)


def run(options: argparse.Namespace) -> int:
    return answer_for_each_target(options, _answer)


def _answer(catalog: Catalog) -> Answer:
    listing = catalog.listing()
    return Answer(lambda: _as_json(listing), lambda: _as_text(listing))


def _as_json(listing: ModelListing) -> dict[str, Any]:
    return {
        "text": listing.text if listing.lines else "",
        "budget": listing.budget,
        "needed": listing.needed,
        "unit": listing.unit,
        "max_entries": listing.max_entries,
        "model": listing.model,
        "bundled": listing.bundled,
        "skills": [
            {"name": line.entry.name, "path": line.entry.path, "line": line.text}
            for line in listing.lines
            if line.text is not None
        ],
        "cut": [line.entry.name for line in listing.lines if line.is_cut],
        "dropped": [line.entry.name for line in listing.lines if line.text is None],
        "notes": list(filter(None, [listing.note, _note_on_smaller_models(listing)])),
    }


def _note_on_smaller_models(listing: ModelListing) -> str:
    smaller = listing.smaller
    if listing.overflows or not (smaller and smaller.overflows):
        return ""
    return f"They do not all fit for a model such as {smaller.model}, whose budget is {smaller.budget:,}."


def _as_text(listing: ModelListing) -> str:
    facts = _as_json(listing)
    size = f"{counted(len(listing.lines), 'skill')}, needing {listing.needed:,} {UNIT_NAMES[listing.unit]}"
    size += f" with the {listing.bundled:,} of the bundled skills." if listing.bundled else "."
    model = printable(f" for {listing.model}") if listing.model else ""
    budget = f" The budget{model} is {listing.budget:,}." if listing.budget is not None else ""
    most = f" At most {listing.max_entries} are listed." if listing.max_entries is not None else ""
    lines = [quoted_block(listing.text), size + budget + most] if listing.lines else []
    for key, label in (("cut", "Cut short"), ("dropped", "Left out")):
        if facts[key]:
            lines.append(printable(f"{label}: {', '.join(facts[key])}"))
    return "\n".join(lines + facts["notes"]) or "The model is told of no skills."
