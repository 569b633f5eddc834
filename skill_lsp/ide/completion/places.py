"""The maps that a new key can join without breaking the frontmatter.

Editors start a new line at the indentation of the last, which after `- matcher: Bash` is the dash's and not
the key's. So the cursor's column only chooses among the places that the schema and the other lines allow.
"""

from collections.abc import Iterator, Mapping

from skill_lsp.document.outline import HeaderCursor, Path, Slot, outline
from skill_lsp.ide.completion.readers import fields_of
from skill_lsp.ide.view import SkillView
from skill_lsp.targets.schema import Field
from skill_lsp.text.lines import line_around
from skill_lsp.text.records import NamedTuple

INDENT = "  "


class Place(NamedTuple):
    path: Path
    # What must come before the key on its line: spaces, and a dash if the key starts an item.
    lead: str
    # The keys that the map has, with their values as they are written.
    present: Mapping[str, str]

    @property
    def starts_item(self) -> bool:
        return "-" in self.lead


def places_at(view: SkillView, cursor: HeaderCursor) -> list[Place]:
    """The likeliest first."""
    around = _Surroundings(view, cursor)
    if around.has_dash and any(_lists_values(field) for field in fields_of(view, cursor.path[:-1])):
        return []
    places = list(around.places())
    # At the margin, the author may have chosen to come back to what is unfinished.
    margin = [place for place in places if not place.path and not cursor.path]
    first_entries = [place for place in places[-1:] if around.opens(place)]
    if around.awaits_value():
        return first_entries + margin
    if unfinished := [place for place in places if around.lacks_keys(place)]:
        return unfinished[-1:] + margin
    if around.has_dash:
        return [place for place in places if place.starts_item and _list_of(place) == cursor.path[:-1]]
    chosen = [place for place in places if cursor.path in (place.path, _list_of(place))]
    chosen.sort(key=lambda place: place.starts_item)
    # After a key with no value yet, an editor leaves the cursor in that key's column.
    chosen = first_entries + [place for place in chosen if place not in first_entries]
    if chosen or not fields_of(view, cursor.path):
        return chosen
    # The next line is deeper than the cursor, and a key here would cut it off from its parent.
    return [place for place in places if len(place.path) > len(cursor.path)][:1]


def place_of_written_key(view: SkillView, cursor: HeaderCursor) -> Place:
    """For a key that has its colon already, and so stays where it is."""
    text = view.document.text
    lead = text[line_around(text, cursor.typed.start).start : cursor.typed.start]
    slots = [slot for slot in view.document.derived(outline) if slot.head.start != cursor.typed.start]
    return Place(cursor.path, lead, _keys_in(cursor.path, slots, text))


def _lists_values(field: Field) -> bool:
    return field.has_items and not field.items.properties


def _list_of(place: Place) -> Path | None:
    return place.path[:-1] if place.path and isinstance(place.path[-1], int) else None


def _keys_in(path: Path, slots: list[Slot], text: str) -> dict[str, str]:
    return {
        key: slot.value.of(text).partition(" #")[0].strip().strip("\"'")
        for slot in slots
        if slot.path[:-1] == path and isinstance(key := slot.path[-1], str)
    }


class _Surroundings:
    """The frontmatter without the cursor's line."""

    def __init__(self, view: SkillView, cursor: HeaderCursor) -> None:
        self._view, self._text, self._cursor = view, view.document.text, cursor
        line = line_around(self._text, cursor.typed.start)
        self._lead = self._text[line.start : cursor.typed.start]
        self.has_dash = "-" in self._lead
        self._slots = outline(view.document, without=line)
        above = [slot for slot in self._slots if slot.head.start < line.start]
        self._last = above[-1].path if above else ()
        self._is_last_empty = bool(above) and self._is_empty(above[-1])
        self._parent_of_next = self._slots[len(above)].path[:-1] if len(above) < len(self._slots) else ()

    def places(self) -> Iterator[Place]:
        """The shallowest first."""
        for depth in range(len(self._parent_of_next), len(self._last) + 1):
            if place := self._place_in(self._last[:depth]):
                yield place

    def opens(self, place: Place) -> bool:
        """Whether the place would hold the first entry of the key on the line above."""
        return bool(self._last) and self._last == (place.path[:-1] if place.starts_item else place.path)

    def awaits_value(self) -> bool:
        """Whether the line above has a key or a dash alone, and nothing else should come before its value."""
        if not self._is_last_empty:
            return False
        is_inside = self._cursor.path[: len(self._last)] == self._last
        return is_inside or not all(field.null_is_absent for field in fields_of(self._view, self._last))

    def lacks_keys(self, place: Place) -> bool:
        """The top level never does, since it stays open to the end."""
        if place.starts_item or not place.path:
            return False
        return any(field.lacking(place.present) for field in fields_of(self._view, place.path))

    def _place_in(self, path: Path) -> Place | None:
        parent = next((slot for slot in reversed(self._slots) if slot.path == path), None)
        child = next((slot for slot in reversed(self._slots) if slot.path[:-1] == path), None)
        if parent and not child and not self._is_empty(parent):
            return None
        fields = fields_of(self._view, path)
        is_map = any(field.properties for field in fields)
        is_list = any(field.items.properties for field in fields)
        if child:
            has_items = isinstance(child.path[-1], int)
            is_map, is_list = is_map and not has_items, is_list and has_items
            indent = " " * self._column(child)
        else:
            indent = self._first_indent(parent) if parent else ""
        if is_list and (self.has_dash or not is_map):
            return Place((*path, len(self._slots)), f"{indent}- ", {})
        return Place(path, indent, _keys_in(path, self._slots, self._text)) if is_map else None

    def _first_indent(self, parent: Slot) -> str:
        """The author's, if the cursor's line is inside the parent already."""
        if self._cursor.path[: len(parent.path)] == parent.path:
            typed = " " * (len(self._lead) - len(self._lead.lstrip(" ")))
            is_list = any(field.has_items for field in fields_of(self._view, parent.path))
            if is_list or len(typed) > self._column(parent):
                return typed
        return " " * self._column(parent) + INDENT

    def _is_empty(self, slot: Slot) -> bool:
        return not slot.value.of(self._text).partition("#")[0].strip()

    def _column(self, slot: Slot) -> int:
        before = self._text[line_around(self._text, slot.head.start).start : slot.head.start]
        return len(before.rstrip("\"'"))
