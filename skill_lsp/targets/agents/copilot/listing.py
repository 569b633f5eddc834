"""The list of skills that Copilot gives its model."""

import re
from collections.abc import Mapping

from skill_lsp.targets.agents.copilot.sources import location
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, xml_escaped
from skill_lsp.targets.environment import Environment
from skill_lsp.text.units import measure

_BUDGET = 15_000


def model_listing(
    skills: list[Entry], bundled: Mapping[str, int], commands: list[Entry], env: Environment
) -> ModelListing:
    """In that order, up to the first for which there is no room. The rest are still named.

    `bundled` has the size of each bundled skill's description.
    """
    chosen = env.variables.get("SKILL_CHAR_BUDGET", "")
    budget = int(chosen) if re.fullmatch("[1-9][0-9]{0,8}", chosen) else _BUDGET
    bundled_rows = [(name, None, _element(name, "." * size, "builtin")) for name, size in bundled.items()]
    lines, only_named, needed = [], [], 0
    rows = [*(_row(entry, env) for entry in skills), *bundled_rows, *(_row(entry, env) for entry in commands)]
    for name, entry, text in rows:
        needed += _size(text)
        if needed > budget:
            only_named.append(name)
        if entry:
            lines.append(
                ListingLine(entry, None, wanted=text) if needed > budget else ListingLine(entry, text)
            )
    more = f"\nAdditional skills available (invoke by name): {', '.join(only_named)}" if only_named else ""
    return ModelListing(
        lines,
        "<available_skills>\n",
        f"{more}\n</available_skills>",
        budget=budget,
        unit="utf-16",
        needed=needed,
        overflows=any(line.text is None for line in lines),
        names_dropped=True,
        note="The bundled skills are listed too, and are not shown." if bundled else "",
        bundled=sum(_size(text) for _, _, text in bundled_rows),
        more_room=f"set `$SKILL_CHAR_BUDGET` to {needed}",
    )


def _row(entry: Entry, env: Environment) -> tuple[str, Entry | None, str]:
    description = xml_escaped(entry.description, apostrophe="&apos;")
    return entry.name, entry, _element(entry.name, description, location(entry.candidate.root, env))


def _element(name: str, description: str, label: str) -> str:
    return (
        f"<skill>\n  <name>{name}</name>\n  <description>{description}</description>\n"
        f"  <location>{label}</location>\n</skill>"
    )


def _size(element: str) -> int:
    return measure(element, "utf-16") + 1
