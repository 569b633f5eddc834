"""Completion in the frontmatter, from the targets' schemas. It needs no valid YAML."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.outline import HeaderCursor, Path, cursor_at, header_span, outline
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.ide.completion.offers import Offer, file_offers, word_at
from skill_lsp.ide.field_help import as_yaml, explain_key, fields_at
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.scaffold import skeleton
from skill_lsp.targets.schema import Field
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Span
from skill_lsp.text.filler import FILLER_DESCRIPTION
from skill_lsp.text.lines import BOM, line_around


def header_offers(view: SkillView, offset: int) -> Iterator[Offer] | None:
    """None if the cursor is not in the frontmatter, nor where it would start."""
    text = view.document.text
    start = int(text.startswith(BOM))
    if header_span(view.document) is None and re.fullmatch(r"\s*-{0,3}", text[start:offset]):
        return _skeleton(view, Span(line_around(text, offset).start or start, offset))
    cursor = cursor_at(view.document, offset)
    if cursor is None:
        return iter(()) if offset < view.document.body.start else None
    is_item = bool(cursor.path) and isinstance(cursor.path[-1], int)
    rest = _values(view, cursor) if cursor.is_value or is_item else _shapes(view, cursor)
    offers = rest if cursor.is_value else chain(_keys(view, cursor), rest)
    # YAML needs a space after a key's colon and after an item's dash.
    if not cursor.typed.of(text) and text.endswith((":", "-"), 0, offset):
        return (offer._replace(text=f" {offer.text or offer.label}") for offer in offers)
    return offers


def _skeleton(view: SkillView, span: Span) -> Iterator[Offer]:
    text = skeleton(view.assignments[0].candidate.default_name, view.targets)
    split = OWN_LINES.split(text)
    if split and view.document.text[span.end :].strip():
        text = text[: split.body_start]
    yield Offer("--- frontmatter", "snippet", span, text, "A new skill", selected=FILLER_DESCRIPTION)


def _readers(view: SkillView, path: Path) -> list[Target]:
    """The chosen targets, or the agents that define the key if none of these does."""
    return view.targets if fields_at(view.targets, path) else view.possible_targets


def _fields(view: SkillView, path: Path) -> list[Field]:
    return fields_at(_readers(view, path), path)


def _keys(view: SkillView, cursor: HeaderCursor) -> Iterator[Offer]:
    text, typed = view.document.text, cursor.typed
    if not re.fullmatch(r"[\w-]*", typed.of(text)):
        return
    span = word_at(text, typed.end, typed.of(text))
    present = _keys_present(view, cursor.path, span)
    own = _fields(view, cursor.path)
    # Other agents' fields far outnumber the specification's, so they need a first letter to be offered.
    foreign = fields_at(view.possible_targets, cursor.path) if typed.of(text) else []
    for parent in [*own, *foreign]:
        for name, field in parent.properties.items():
            is_wanted = parent in own or name.startswith(typed.of(text))
            if field.is_honoured and is_wanted and name not in present:
                written = name if text.startswith(":", span.end) else f"{name}:{_opening(field, text, span)}"
                explain = partial(explain_key, chosen=view.targets, path=(*cursor.path, name))
                detail = "required" if name in parent.required and parent in own else None
                yield Offer(name, "key", span, written, detail, explain)


def _keys_present(view: SkillView, path: Path, typed: Span) -> set[str | int]:
    slots = view.document.derived(outline)
    return {slot.path[-1] for slot in slots if slot.path[:-1] == path and slot.head != typed}


def _opening(field: Field, text: str, key: Span) -> str:
    """What follows a new key's colon."""
    if field.types not in (("object",), ("array",)):
        return " "
    dashes = text[line_around(text, key.start).start : key.start].lstrip(" ")
    new_line = "\n  " + " " * len(dashes)
    return f"{new_line}- " if field.types == ("array",) else new_line


def _shapes(view: SkillView, cursor: HeaderCursor) -> Iterator[Offer]:
    """A whole entry, on the line below a key whose value has parts."""
    if not cursor.path:
        return
    present = _keys_present(view, cursor.path, cursor.typed)
    for field in _fields(view, cursor.path):
        for example in field.examples:
            if isinstance(example, dict) and present & example.keys():
                continue
            if isinstance(example, list | dict) and (field.properties or field.items.properties):
                shape = as_yaml(example).rstrip()
                label = " ".join(shape.split())
                yield Offer(label, "snippet", cursor.typed, shape, "example", selected=shape.split(": ")[-1])


def _values(view: SkillView, cursor: HeaderCursor) -> Iterator[Offer]:
    text, end = view.document.text, cursor.typed.end
    typed = cursor.typed.of(text)
    if cursor.path == ("name",):
        name = view.assignments[0].candidate.default_name
        span = word_at(text, end, typed, r"""[^\s#]*""")
        yield Offer(name, "value", span, as_scalar(name), "from the path")
        return
    path = cursor.path[:-1] if isinstance(cursor.path[-1], int) else cursor.path
    fields = [(target, field) for target in _readers(view, path) for field in fields_at([target], path)]
    word = re.split(r"""[\s,|\["']""", typed)[-1]
    span = word_at(text, end, word)
    for target, field in fields:
        if field.syntax == "globs":
            yield from _path_offers(view, word, end)
        # Inside a tool's brackets comes a command or a path, and no other tool.
        elif typed.count("(") == typed.count(")") and "object" not in field.types:
            takes_several = field.syntax or "array" in field.types
            if takes_several or len(typed.lstrip("\"'")) == len(word):
                choices = (*field.choices, *target.known_names(field), *field.items.choices)
                yield from (Offer(choice, "choice", span) for choice in choices)
    if path != cursor.path and not typed:
        for shape in _shapes(view, cursor._replace(path=path)):
            yield shape._replace(text=(shape.text or "").removeprefix("- "))


def _path_offers(view: SkillView, word: str, end: int) -> Iterator[Offer]:
    offers = list(file_offers(view, view.file.context.project, word, end))
    yield from offers
    if "/" in word and offers:
        yield Offer("**", "value", offers[0].span, detail="everything below")
