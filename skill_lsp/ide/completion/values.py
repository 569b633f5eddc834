"""Completion of the frontmatter's values: choices, tools, events, paths and the skill's name."""

import re
from collections.abc import Iterator

from skill_lsp.document.outline import HeaderCursor, Path, outline
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.ide.completion.hook_command import command_offers
from skill_lsp.ide.completion.offers import Offer, file_offers, word_at
from skill_lsp.ide.completion.readers import readers_of
from skill_lsp.ide.field_help import fields_at
from skill_lsp.ide.view import SkillView
from skill_lsp.targets.schema import Field
from skill_lsp.targets.target import Target

_BETWEEN_VALUES = r"""[\s,|\["']"""
# A file's name that means only itself, both to YAML and in a list of globs.
_PLAIN_NAME = r"[\w.](?:[\w.+@() -]*[\w)])?/?"


def value_offers(view: SkillView, cursor: HeaderCursor, *, is_asked: bool) -> Iterator[Offer]:
    text, end = view.document.text, cursor.typed.end
    typed = cursor.typed.of(text)
    # YAML needs a space after a key's colon and after an item's dash.
    space = " " if not typed and text.endswith((":", "-"), 0, end) else ""
    if is_asked or not space:
        for offer in _values(view, cursor, is_asked=is_asked):
            yield offer._replace(text=space + (offer.text or offer.label))


def choices_for(target: Target, field: Field, path: Path) -> list[str]:
    # Only some events are about a tool.
    event = target.hooks.event_at(path) if field.syntax else None
    names = target.known_names(field) if event in (None, *target.hooks.tool_events) else ()
    return [*field.choices, *names, *field.items.choices]


def _values(view: SkillView, cursor: HeaderCursor, *, is_asked: bool) -> Iterator[Offer]:
    text, end = view.document.text, cursor.typed.end
    typed = cursor.typed.of(text)
    earlier = _earlier_lines(view.document, cursor)
    if cursor.path == ("name",) and not earlier:
        name = view.assignments[0].candidate.default_name
        yield Offer(name, "value", word_at(text, end, typed, r"[^\s#]*"), as_scalar(name), "from the path")
        return
    is_item = isinstance(cursor.path[-1], int)
    path = cursor.path[:-1] if is_item else cursor.path
    if typed.startswith("-") or (is_item and not _is_in_line(view.document, cursor)):
        return
    word = re.split(_BETWEEN_VALUES, typed)[-1]
    before = earlier + typed.removesuffix(word)
    for target, field in readers_of(view, path):
        if field.syntax == "command":
            yield from command_offers(view, target, cursor.typed, is_asked=is_asked)
        takes_list = "array" in field.types
        if (is_item and not takes_list) or not _starts_value(field, before, is_item=is_item):
            continue
        # The value may be finished, or go on as a list on the next line.
        may_end = before.endswith(" ") or (not before and takes_list and not is_item)
        if not (is_asked or word) and may_end:
            continue
        if field.syntax == "globs":
            if is_asked or not word.endswith("/"):
                yield from _paths(view, word, end)
        elif re.fullmatch(r"[\w.-]*", word):
            needs_brackets = field.types == ("array",) and not is_item and not before
            listed = re.split(_BETWEEN_VALUES, before)
            for choice in choices_for(target, field, path):
                if choice not in listed and _suits_all(view, path, choice):
                    written = f"[{choice}]" if needs_brackets else choice
                    yield Offer(choice, "choice", word_at(text, end, word), written)


def _is_in_line(document: Document, cursor: HeaderCursor) -> bool:
    """Whether the item is in a list at all, with its dash under the first one."""
    slots = [slot for slot in document.derived(outline) if slot.head.start < cursor.typed.start]
    dashes = [slot.head.start for slot in slots if slot.path[:-1] == cursor.path[:-1]]
    return len({document.lines.position(dash)[1] for dash in dashes}) == 1 and not any(
        document.text[slot.value.start : dashes[0]].partition("#")[0].strip()
        for slot in slots
        if slot.path == cursor.path[:-1]
    )


def _earlier_lines(document: Document, cursor: HeaderCursor) -> str:
    """Of a value that spans several lines, as one line and without a block's `|` or `>`."""
    starts = [slot.value.start for slot in document.derived(outline) if slot.head.start < cursor.typed.start]
    written = document.text[starts[-1] : cursor.typed.start] if starts else ""
    return re.sub(r"\s+", " ", re.sub(r"\A[|>].*\n", "", written)).lstrip()


def _starts_value(field: Field, before: str, *, is_item: bool) -> bool:
    """Whether a value can start after what is on the line already."""
    if before.startswith("["):
        is_open = "array" in field.types and not is_item and "]" not in before
        return is_open and before.count("(") == before.count(")") and _is_after_comma_or_bracket(before)
    inner = before[1:] if before.startswith(("'", '"')) else before
    if not inner:
        return field.types != ("array",) or is_item or not before
    # Inside a tool's brackets comes a command or a path, and after a closing quote comes nothing.
    if is_item or inner.count("(") != inner.count(")") or re.search(r"""\A[|>]|["'][ ,]*\Z""", inner):
        return False
    if field.syntax == "matcher":
        return inner.rstrip().endswith(("|", ","))
    if field.split == "commas":
        return inner.rstrip().endswith(",")
    return field.split is not None and inner.endswith((" ", ","))


def _is_after_comma_or_bracket(before: str) -> bool:
    return re.search(r"""[\[,] *["']?\Z""", before) is not None


def _suits_all(view: SkillView, path: Path, choice: str) -> bool:
    closed = (field for field in fields_at(view.targets, path) if field.words or field.types == ("boolean",))
    return all(choice in field.choices for field in closed)


def _paths(view: SkillView, word: str, end: int) -> Iterator[Offer]:
    offers = list(file_offers(view, view.file.context.project, word, end))
    yield from (offer for offer in offers if re.fullmatch(_PLAIN_NAME, offer.label))
    if "/" in word and offers:
        yield Offer("**", "value", offers[0].span, detail="everything below")
