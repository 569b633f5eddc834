"""OpenClaw's listing. Over its budget it shortens the descriptions, then drops them, then drops skills."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from skill_lsp.files.paths import is_within, shown
from skill_lsp.targets.agents.openclaw.gating import OpenClawTraits
from skill_lsp.targets.agents.openclaw.settings import OpenClawSettings
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.targets.catalog.listing import ListingLine, ModelListing, escaped_skill_element
from skill_lsp.targets.environment import strings
from skill_lsp.text.javascript import SPACE, SPACES, locale_order, trim
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import cut, measure

_SHORTEST, _LONGEST = 4, 220
_OPENING = (
    "The following skills provide specialized instructions for specific tasks.\n"
    "Read a skill's file at its listed location when the task matches its {}.\n"
    "When a skill file references a relative path, resolve it against the skill directory "
    "(parent of SKILL.md / dirname of the path) and use that absolute path in tool commands.\n\n"
    "<available_skills>\n"
)
_CLOSING = "\n</available_skills>"
_AUDIT = ". Run `openclaw skills check` to audit.\n"
# Where npm usually puts it. The path is part of each bundled skill's line.
INSTALLED_AT = "/usr/local/lib/node_modules/openclaw"
# The bundled skills that every machine gets, by their folder, each with the length of its description.
_BUNDLED = {
    "{installed}/skills": {
        "clawhub": 140,
        "control-ui": 170,
        "diagram-maker": 90,
        "healthcheck": 106,
        "node-connect": 161,
        "skill-creator": 108,
        "spike": 91,
        "taskflow": 118,
        "taskflow-inbox-triage": 118,
        "visualize": 114,
        "weather": 125,
    },
    "{installed}/custodian-skills": {
        "add-model-provider": 105,
        "cloud-image-bake": 95,
        "configure-channel": 95,
        "diagnose-gateway": 89,
    },
    "~/.openclaw/plugin-skills": {"browser-automation": 159, "canvas": 102},
}
_NOTE = "OpenClaw's bundled skills are listed among these. Only those that every machine gets are counted."


class _Listed(NamedTuple):
    name: str
    description: str
    location: str
    # None for a bundled skill.
    entry: Entry | None

    def element(self, limit: int | None) -> str:
        """With a `limit` for its description, if the listing is in its compact form."""
        description = self.description if limit is None else _shortened(self.description, limit)
        return escaped_skill_element(self.name, description, self.location)

    def is_cut(self, limit: int | None) -> bool:
        return limit is not None and measure(_one_line(self.description), "utf-16") > limit

    def line(self, entry: Entry, limit: int | None) -> ListingLine:
        if limit is None or not self.is_cut(limit):
            return ListingLine(entry, self.element(limit))
        description = _shortened(self.description, limit) or ""
        return ListingLine(entry, self.element(limit), True, description, self.element(None))


def listing(entries: list[Entry], settings: OpenClawSettings) -> ModelListing:
    rows = [
        _Listed(entry.name, _description(entry), _location(entry, settings), entry)
        for entry in active(entries)
        if entry.is_model_invocable
    ]
    bundled = list(_bundled_rows({entry.name for entry in entries if entry.status != "rejected"}, settings))
    rows = sorted(rows + bundled, key=lambda row: locale_order(row.name))
    budget, max_entries = settings.limit("maxSkillsPromptChars"), settings.limit("maxSkillsInPrompt")

    def size(count: int, limit: int | None) -> int:
        elements = "\n".join(row.element(limit) for row in rows[:count])
        return measure(_preamble(count, len(rows), limit) + elements + _CLOSING, "utf-16")

    count, limit = min(len(rows), max_entries), None
    if size(count, None) > budget:
        if size(count, 0) > budget:
            count = _largest(range(1, count), lambda fewer: size(fewer, 0) <= budget)
        limit = _largest(range(_SHORTEST, _LONGEST + 1), lambda length: size(count, length) <= budget)
    lines = [
        row.line(row.entry, limit)
        if place < count
        else ListingLine(row.entry, None, wanted=row.element(None))
        for place, row in enumerate(rows)
        if row.entry
    ]
    return ModelListing(
        lines,
        _preamble(count, len(rows), limit).lstrip(),
        _CLOSING,
        budget,
        "utf-16",
        max_entries,
        needed=size(len(rows), None),
        overflows=any(line.is_cut or line.text is None for line in lines),
        note=_NOTE,
        bundled=sum(len(row.element(None)) + 1 for row in bundled),
    )


def _description(entry: Entry) -> str:
    return entry.traits(OpenClawTraits).raw_description or entry.description


def _largest(choices: range, fits: Callable[[int], bool]) -> int:
    """0 if none fits."""
    fitting = bisect_left(choices, True, key=lambda choice: not fits(choice))
    return choices[fitting - 1] if fitting else 0


def _preamble(count: int, total: int, limit: int | None) -> str:
    loss = "descriptions shortened" if limit else "descriptions omitted"
    if count < total:
        details = "" if limit is None else f" (compact format, {loss})"
        notice = f"⚠️ Skills truncated: included {count} of {total}{details}{_AUDIT}"
    else:
        notice = "" if limit is None else f"⚠️ Skills catalog using compact format ({loss}){_AUDIT}"
    matched = "description" if limit is None else "name or description" if limit else "name"
    return f"{notice}\n\n{_OPENING.format(matched)}"


def _one_line(description: str) -> str:
    return trim(re.sub(f"{SPACE}+", " ", description))


def _shortened(description: str, limit: int) -> str | None:
    if not limit:
        return None
    text = _one_line(description)
    return text if measure(text, "utf-16") <= limit else cut(text, limit - 3, "utf-16").rstrip(SPACES) + "..."


def _location(entry: Entry, settings: OpenClawSettings) -> str:
    """In the user's own roots, a linked folder is given by where it leads."""
    env, candidate = settings.env, entry.candidate
    path = candidate.path
    if candidate.root.walk.outward_links:
        path = f"{env.disk.real(candidate.folder)}/{candidate.parts[-1]}"
    return f"~/{shown(path, env.home)}" if env.home and is_within(path, env.home) else path


def _bundled_rows(replaced: set[str], settings: OpenClawSettings) -> Iterator[_Listed]:
    allowed = strings(settings.values, "skills", "allowBundled")
    for folder, lengths in _BUNDLED.items():
        for name, length in lengths.items():
            is_allowed = not allowed or name in allowed or "{installed}" not in folder
            if is_allowed and name not in replaced and not settings.switched_off_by(name, name):
                yield _Listed(
                    name, "x" * length, f"{folder.format(installed=INSTALLED_AT)}/{name}/SKILL.md", None
                )
