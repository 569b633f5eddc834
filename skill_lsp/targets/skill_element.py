"""A skill as an element of `<available_skills>`, the listing that the Agent Skills guide suggests."""

from skill_lsp.targets.entry import Entry
from skill_lsp.targets.model_listing import ListingLine


def skill_element(entry: Entry, location: str) -> ListingLine:
    return ListingLine(
        entry,
        f"  <skill>\n    <name>{entry.name}</name>\n    <description>{entry.description}</description>\n"
        f"    <location>{location}</location>\n  </skill>",
    )
