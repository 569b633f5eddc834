"""The list of skills that an agent sends to its model."""

from collections.abc import Iterable

from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import Unit, measure


class ListingLine(NamedTuple):
    entry: Entry
    # None if there is no room for the skill.
    text: str | None
    # Part or all of the description is left out.
    is_cut: bool = False
    # What the line says of the skill, if that is not simply its description.
    description: str | None = None
    # If the budget cuts or drops the line, the one that the skill would have with enough room.
    wanted: str | None = None


class Withheld(NamedTuple):
    """Why an agent tells its model nothing of a skill that it loads, or only the name."""

    cause: str
    remedy: str = ""


class ModelListing(NamedTuple):
    lines: list[ListingLine]
    preamble: str = ""
    closing: str = ""
    budget: int | None = None
    unit: Unit = "code-points"
    max_entries: int | None = None
    # The size that the whole listing would need.
    needed: int = 0
    # Whether skills, or their descriptions, are left out for lack of room.
    overflows: bool = False
    # Skills for which there is no room are still named.
    names_dropped: bool = False
    has_descriptions: bool = True
    note: str = ""
    # The model that the budget is for, if the budget depends on one.
    model: str | None = None
    context_tokens: int | None = None
    # The part of `needed` that the agent's own skills take.
    bundled: int = 0
    # The listing for the agent's smaller models, if they have a lower budget.
    smaller: "ModelListing | None" = None
    # How to get room for the whole listing. It completes "You can ...".
    more_room: str = ""
    # The model gets the listing only by calling a tool.
    is_on_request: bool = False

    def beside(self, smaller: "ModelListing") -> "ModelListing":
        return self._replace(smaller=smaller) if (smaller.budget or 0) < (self.budget or 0) else self

    @property
    def text(self) -> str:
        return (
            self.preamble
            + "\n".join(line.text for line in self.lines if line.text is not None)
            + self.closing
        )


def fill(
    lines: Iterable[ListingLine],
    *,
    budget: int | None = None,
    unit: Unit = "code-points",
    max_entries: int | None = None,
    reserved: int = 0,
) -> ModelListing:
    """A listing that stops at the first line for which there is no room."""
    fitted = []
    needed, is_full = reserved, False
    for count, line in enumerate(lines, 1):
        needed += measure(line.text or "", unit) + 1
        is_full = (budget is not None and needed > budget) or (
            max_entries is not None and count > max_entries
        )
        fitted.append(ListingLine(line.entry, None, wanted=line.text) if is_full else line)
    return ModelListing(
        fitted, budget=budget, unit=unit, max_entries=max_entries, needed=needed, overflows=is_full
    )


def plain_line(entry: Entry) -> ListingLine:
    return ListingLine(entry, f"- {entry.name}: {entry.description}")


def skill_element(entry: Entry, location: str) -> ListingLine:
    return ListingLine(entry, _element(entry.name, entry.description, location))


def escaped_skill_element(name: str, description: str | None, location: str) -> str:
    name, location = (xml_escaped(text, apostrophe="&apos;") for text in (name, location))
    return _element(name, description and xml_escaped(description, apostrophe="&apos;"), location)


def _element(name: str, description: str | None, location: str) -> str:
    """An element of `<available_skills>`, the listing that the Agent Skills guide suggests."""
    described = "" if description is None else f"    <description>{description}</description>\n"
    return f"  <skill>\n    <name>{name}</name>\n{described}    <location>{location}</location>\n  </skill>"


def xml_escaped(text: str, *, apostrophe: str) -> str:
    """Agents differ on the entity for an apostrophe."""
    for character, entity in ("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ('"', "&quot;"), ("'", apostrophe):
        text = text.replace(character, entity)
    return text
