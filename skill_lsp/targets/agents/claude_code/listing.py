"""The list of skills that Claude Code gives its model."""

import math
import time
from collections.abc import Mapping
from typing import Any

from skill_lsp.targets.agents.claude_code.bundled import bundled_skills
from skill_lsp.targets.agents.claude_code.models import SMALLER_MODEL, ClaudeModel, model_in_use
from skill_lsp.targets.agents.claude_code.names import BUILT_IN, ClaudeCodeTraits, own_name
from skill_lsp.targets.agents.claude_code.roots import user_folder
from skill_lsp.targets.agents.claude_code.settings import (
    count_in,
    permission_settings,
    session_variables,
    settings_of,
)
from skill_lsp.targets.agents.claude_code.text import listed_limit, listed_text, positive
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, Withheld
from skill_lsp.targets.environment import Environment, setting
from skill_lsp.text.javascript import locale_order
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import cut, measure

_PREAMBLE = "The following skills are available for use with the Skill tool:\n\n"
_SHARE_OF_CONTEXT = 0.01
_BUDGET_VARIABLE = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
# A use of a skill counts half as much after a week, and never less than a tenth.
_HALF_LIFE_MS, _LEAST_WEIGHT = 7 * 24 * 60 * 60 * 1000, 0.1


class _SizedLine(NamedTuple):
    name: str
    # Of the whole line.
    size: int
    # None for a bundled skill, of which only the size is known.
    line: ListingLine | None = None
    has_priority: bool = False

    @property
    def bare_size(self) -> int:
        return measure(f"- {self.name}", "columns")


def model_listing(entries: list[Entry], env: Environment, asked_model: str | None) -> ModelListing:
    if {"Skill", "Skill(*)"} & set(permission_settings(env).deny):
        return ModelListing([], note="The settings deny the `Skill` tool, so no skill is listed.")
    settings = settings_of(env)
    variables = session_variables(env, settings)
    own = _own_rows(entries, settings)
    bundled = [row for row in _bundled_rows(settings, variables) if row.name not in own]
    rows = [*own.values(), *bundled]
    needed = max(sum(row.size + 1 for row in rows) - 1, 0)

    def listing_for(model: ClaudeModel) -> ModelListing:
        budget = _budget(model, settings, variables)
        cut_short = _without_room(rows, budget, _usage(env)) if needed > budget else set()
        return ModelListing(
            [
                ListingLine(row.line.entry, f"- {row.name}", True, "", row.line.text)
                if row.name in cut_short
                else row.line
                for row in rows
                if row.line
            ],
            _PREAMBLE,
            budget=budget,
            unit="columns",
            needed=needed,
            overflows=not cut_short.isdisjoint(own),
            note="The bundled skills are listed after these, and are not shown." if bundled else "",
            model=model.name,
            context_tokens=model.context_tokens,
            bundled=sum(row.size + 1 for row in bundled),
            more_room=_more_room(needed, model, variables),
        )

    return listing_for(model_in_use(asked_model, settings, variables)).beside(listing_for(SMALLER_MODEL))


def why_withheld(entry: Entry, settings: Mapping[str, object]) -> Withheld | None:
    if entry.candidate.root.plugin:
        is_described = entry.traits(ClaudeCodeTraits).is_described
        return None if is_described else Withheld("It is a plugin's, and has no `description`", "Add one.")
    if (override := setting(settings, "skillOverrides", own_name(entry))) in (None, "on"):
        return None
    return Withheld(f"`skillOverrides` in the settings makes it `{override}`", "Remove that entry.")


def _own_rows(entries: list[Entry], settings: Mapping[str, object]) -> dict[str, _SizedLine]:
    overrides = setting(settings, "skillOverrides") or {}
    limit = listed_limit(settings)
    lines: dict[str, ListingLine] = {}
    # A shadowed skill is still listed if the one that shadows it is hidden from the model.
    for entry in sorted(
        (entry for entry in entries if entry.status in ("active", "shadowed")), key=_listing_order
    ):
        own, plugin = own_name(entry), entry.candidate.root.plugin
        override = "on" if plugin else overrides.get(own, "on")
        if own in lines or not entry.is_model_invocable or entry.condition is not None:
            continue
        if override == "name-only":
            lines[own] = ListingLine(entry, f"- {own}", description="")
        elif override == "on" and (entry.traits(ClaudeCodeTraits).is_described or not plugin):
            lines[own] = _line(entry, limit)
    return {name: _SizedLine(name, measure(line.text or "", "columns"), line) for name, line in lines.items()}


def _bundled_rows(settings: Mapping[str, object], variables: Mapping[str, str]) -> list[_SizedLine]:
    rows, limit = [], listed_limit(settings)
    for skill in bundled_skills(settings, variables):
        override = setting(settings, "skillOverrides", skill.name) or "on"
        if override == "name-only":
            rows.append(_SizedLine(skill.name, len(f"- {skill.name}")))
        elif override == "on":
            size = len(f"- {skill.name}: ") + skill.width(limit)
            rows.append(_SizedLine(skill.name, size, has_priority=skill.has_priority))
    return rows


def _listing_order(entry: Entry) -> tuple[object, ...]:
    """Skills keep their order. Command files follow, by name whatever their scope, and then plugins."""
    root = entry.candidate.root
    if root.plugin:
        return (2,)
    return (1, locale_order(own_name(entry))) if root.walk.kind == "command" else (0,)


def _line(entry: Entry, limit: int) -> ListingLine:
    text, own = listed_text(entry.description, entry.fields), own_name(entry)
    is_cut = measure(text, "utf-16") > limit
    label = own if entry.name == own or entry.name in BUILT_IN else f"{own} ({entry.name})"
    description = cut(text, limit - 1, "utf-16") + "…" if is_cut else text
    return ListingLine(entry, f"- {label}: {description}", is_cut, description)


def _budget(model: ClaudeModel, settings: Mapping[str, object], variables: Mapping[str, str]) -> int:
    share = positive(settings.get("skillListingBudgetFraction")) or _SHARE_OF_CONTEXT
    usual = max(int(model.context_tokens * model.units_per_token * share), 1)
    return count_in(variables, _BUDGET_VARIABLE) or usual


def _more_room(needed: int, model: ClaudeModel, variables: Mapping[str, str]) -> str:
    if count_in(variables, _BUDGET_VARIABLE):
        return f"set `${_BUDGET_VARIABLE}` to {needed}"
    percent = math.ceil(100 * (needed + 1) / (model.context_tokens * model.units_per_token))
    return f"set `skillListingBudgetFraction` to {percent / 100:g} in the settings" if percent < 100 else ""


def _without_room(rows: list[_SizedLine], budget: int, usage: Mapping[str, float]) -> set[str]:
    """Every name stays. Then, the most used first, each skill gets its description if all of it fits."""
    room = budget + 1 - sum((row.size if row.has_priority else row.bare_size) + 1 for row in rows)
    names = set()
    for row in sorted((row for row in rows if not row.has_priority), key=lambda row: -usage.get(row.name, 0)):
        if row.size - row.bare_size <= max(room, 0):
            room -= row.size - row.bare_size
        else:
            names.add(row.name)
    return names


def _usage(env: Environment) -> dict[str, float]:
    """How much each skill has been used recently. It changes with every session, so no finding uses it."""
    if not (env.is_live and user_folder(env)):
        return {}
    folder = user_folder(env) if env.variables.get("CLAUDE_CONFIG_DIR") else env.home
    records = setting(env.config(f"{folder}/.claude.json"), "skillUsage")
    if not isinstance(records, dict):
        return {}
    now = time.time() * 1000
    return {name: _weighted_uses(record, now) for name, record in records.items()}


def _weighted_uses(record: Any, now: float) -> float:
    count, last = positive(setting(record, "usageCount")), setting(record, "lastUsedAt")
    if count is None or not isinstance(last, int | float):
        return 0
    age = now - min(max(last, 0), now)
    return count * max(float(0.5 ** (age / _HALF_LIFE_MS)), _LEAST_WEIGHT)
