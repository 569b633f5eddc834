"""Completion of the frontmatter's keys, and of whole entries from the schemas' examples."""

import re
from collections.abc import Iterator
from functools import partial

from skill_lsp.document.outline import HeaderCursor, Path
from skill_lsp.ide.completion.offers import Offer, word_at
from skill_lsp.ide.completion.places import INDENT, Place, place_of_written_key, places_at
from skill_lsp.ide.completion.readers import fields_of, readers_of
from skill_lsp.ide.completion.values import choices_for
from skill_lsp.ide.field_help import as_yaml, explain_key, fields_at
from skill_lsp.ide.view import SkillView
from skill_lsp.targets.schema import Field
from skill_lsp.text.edits import Span
from skill_lsp.text.lines import line_around, rest_of_line


def key_offers(view: SkillView, cursor: HeaderCursor, *, is_asked: bool) -> Iterator[Offer]:
    text, typed = view.document.text, cursor.typed.of(view.document.text)
    is_after_dash = text.endswith(("- ", "-") if is_asked else "- ", 0, cursor.typed.start)
    if not re.fullmatch(r"(?:\w[\w-]*)?", typed) or not (is_asked or typed or is_after_dash):
        return
    word = word_at(text, cursor.typed.end, typed)
    rest = rest_of_line(text, word.end).of(text)
    if rest.startswith(":"):
        keys = _keys(view, place_of_written_key(view, cursor), word, typed)
        yield from (offer._replace(text=None, opens_more=False) for offer in keys)
    elif not rest.partition(" #")[0].strip():
        for place in places_at(view, cursor):
            keys = _keys(view, place, word, typed)
            # Where the author has not begun an item, a whole one says more than its first key.
            if typed or is_after_dash or not place.starts_item:
                yield from (_moved(offer, place, text) for offer in keys)
            yield from (_moved(offer, place, text) for offer in _examples(view, place, word))


def _keys(view: SkillView, place: Place, word: Span, typed: str) -> Iterator[Offer]:
    """In a map that has been begun, the missing keys come first."""
    own = fields_of(view, place.path)
    # Other agents' fields far outnumber the specification's, so they need a first letter to be offered.
    foreign = fields_at(view.possible_targets, place.path) if typed and not view.file.is_explicit else []
    for parent in [*own, *foreign]:
        lacking = parent.lacking(place.present) if parent in own else []
        left_out = {*place.present, *parent.for_other_variants(place.present)}
        for name in dict.fromkeys([*(lacking if place.present else ()), *parent.properties]):
            field, path = parent.properties[name], (*place.path, name)
            is_wanted = name not in left_out and (parent in own or name.startswith(typed))
            if is_wanted and field.is_honoured and _has_effect(view, path):
                yield Offer(
                    name,
                    "key",
                    word,
                    f"{name}:{_opening(field)}",
                    "required" if name in lacking else None,
                    partial(explain_key, chosen=view.targets, path=path),
                    opens_more=_has_offers(view, field, path),
                )


def _has_effect(view: SkillView, path: Path) -> bool:
    """False if a chosen target refuses the key, or if it does nothing in a hook for this event."""
    if any(field.is_refused for target in view.targets if (field := target.schema.at(path))):
        return False
    for target, field in readers_of(view, path):
        hooks = target.hooks
        if field.syntax in ("tools", "matcher") and (event := hooks.event_at(path)):
            is_rule = field.syntax == "tools"
            return event in hooks.tool_events if is_rule else not hooks.ignores_matcher("name", event)
    return True


def _has_offers(view: SkillView, field: Field, path: Path) -> bool:
    if field.properties or field.items.properties or field.syntax == "globs" or path == ("name",):
        return True
    return any(choices_for(target, own, path) for target, own in readers_of(view, path))


def _opening(field: Field) -> str:
    """What follows a new key's colon."""
    if field.types == ("array",):
        return f"\n{INDENT}- "
    return f"\n{INDENT}" if field.types == ("object",) else " "


def _examples(view: SkillView, place: Place, word: Span) -> Iterator[Offer]:
    if not place.path:
        return
    for field in fields_of(view, place.path[:-1] if place.starts_item else place.path):
        for example in field.examples:
            entry = example[0] if place.starts_item and isinstance(example, list) else example
            has_parts = (field.items if place.starts_item else field).properties
            if has_parts and isinstance(entry, dict) and place.present.keys().isdisjoint(entry):
                written = as_yaml(entry).rstrip()
                label = " ".join(as_yaml(example).split())
                yield Offer(label, "snippet", word, written, "example", selected=written.split(": ")[-1])


def _moved(offer: Offer, place: Place, text: str) -> Offer:
    """The offer, with any change to the indentation and the dash that puts it in its place."""
    line_start = line_around(text, offer.span.start).start
    kept = text[line_start : offer.span.start][: len(place.lead)]
    while not place.lead.startswith(kept):
        kept = kept[:-1]
    span = Span(line_start + len(kept), offer.span.end)
    kept_indent = len(kept) - len(kept.lstrip(" "))
    lines = (offer.text or offer.label).replace("\n", "\n" + " " * (len(place.lead) - kept_indent))
    removed = text[span.start : offer.span.start]
    filter_text = removed + offer.label if removed else None
    return offer._replace(span=span, text=place.lead[len(kept) :] + lines, filter_text=filter_text)
