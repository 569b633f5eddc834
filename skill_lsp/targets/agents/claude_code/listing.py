"""The list of skills that Claude Code gives its model."""

from collections.abc import Mapping

from skill_lsp.targets.agents.claude_code.names import BUILT_IN, own_name
from skill_lsp.targets.agents.claude_code.text import listed_limit, listed_text, positive
from skill_lsp.targets.agents.claude_code.traits import ClaudeCodeTraits
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing
from skill_lsp.targets.environment import Environment, setting
from skill_lsp.text.javascript import locale_order
from skill_lsp.text.units import cut, measure

_PREAMBLE = "The following skills are available for use with the Skill tool:\n\n"
_CONTEXT_UNITS, _SHARE_OF_CONTEXT = 800_000, 0.01
_NOTE = (
    "The budget depends on the model: 8,000 with a context of 200,000 tokens, and 30,000 with a million. "
    "The bundled skills, which are not counted here, take about 6,400 of it."
)


def model_listing(entries: list[Entry], env: Environment, settings: Mapping[str, object]) -> ModelListing:
    """Every name stays. In order, each skill then gets its description if there is room for all of it."""
    overrides = setting(settings, "skillOverrides") or {}
    limit = listed_limit(settings)
    by_name: dict[str, ListingLine] = {}
    # A shadowed skill is still listed if the one that shadows it is hidden from the model.
    for entry in sorted(
        (entry for entry in entries if entry.status in ("active", "shadowed")), key=_listing_order
    ):
        own, plugin = own_name(entry), entry.candidate.root.plugin
        override = "on" if plugin else overrides.get(own, "on")
        if own in by_name or not entry.is_model_invocable or entry.condition is not None:
            continue
        if override == "name-only":
            by_name[own] = ListingLine(entry, f"- {own}")
        elif override == "on" and (entry.traits(ClaudeCodeTraits).is_described or not plugin):
            by_name[own] = _line(entry, limit)
    full = list(by_name.values())
    budget = _budget(env, settings)
    sizes = [measure(line.text or "", "utf-16") for line in full]
    needed = sum(sizes) + max(len(full) - 1, 0)
    lines = _first_fit(full, sizes, budget) if needed > budget else full
    return ModelListing(
        lines, _PREAMBLE, budget=budget, unit="utf-16", needed=needed, overflows=needed > budget, note=_NOTE
    )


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
    return ListingLine(
        entry, f"- {label}: {cut(text, limit - 1, 'utf-16') + '…' if is_cut else text}", is_cut
    )


def _first_fit(full: list[ListingLine], sizes: list[int], budget: int) -> list[ListingLine]:
    lines = [ListingLine(line.entry, f"- {own_name(line.entry)}", True) for line in full]
    bare_sizes = [measure(line.text or "", "utf-16") for line in lines]
    room = budget - sum(bare_sizes) - len(lines) + 1
    for index, (size, bare_size) in enumerate(zip(sizes, bare_sizes, strict=True)):
        if size - bare_size <= max(room, 0):
            lines[index], room = full[index], room - (size - bare_size)
    return lines


def _budget(env: Environment, settings: Mapping[str, object]) -> int:
    fixed = env.variables.get("SLASH_COMMAND_TOOL_CHAR_BUDGET", "")
    share = positive(settings.get("skillListingBudgetFraction")) or _SHARE_OF_CONTEXT
    return (fixed.isdecimal() and int(fixed[:12])) or int(_CONTEXT_UNITS * min(share, 1))
