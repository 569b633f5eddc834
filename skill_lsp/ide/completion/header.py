"""Completion in the frontmatter, from the targets' schemas. It needs no valid YAML."""

import re
from collections.abc import Iterator
from itertools import chain

from skill_lsp.document.frontmatter.fences import OWN_LINES
from skill_lsp.document.outline import cursor_at, outline
from skill_lsp.ide.completion.keys import key_offers
from skill_lsp.ide.completion.offers import Offer
from skill_lsp.ide.completion.values import value_offers
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.scaffold import skeleton
from skill_lsp.text.edits import Span
from skill_lsp.text.filler import FILLER_DESCRIPTION
from skill_lsp.text.lines import BOM, line_around


def header_offers(view: SkillView, offset: int, *, is_asked: bool) -> Iterator[Offer] | None:
    """None if the cursor is not in the frontmatter, nor where it would start."""
    text = view.document.text
    start = int(text.startswith(BOM))
    if view.document.split(OWN_LINES) is None and re.fullmatch(r"\s*-{0,3}", text[start:offset]):
        # With fields below it, the line opens frontmatter that is only waiting to be closed.
        has_fields = any(isinstance(slot.path[0], str) for slot in view.document.derived(outline)[:1])
        is_wanted = not has_fields and (is_asked or text[start:offset] == "---")
        line_start = line_around(text, offset).start or start
        return _skeleton(view, Span(line_start, offset)) if is_wanted else iter(())
    cursor = cursor_at(view.document, offset)
    if cursor is None:
        return iter(()) if offset < view.document.body.start else None
    if cursor.is_value:
        return value_offers(view, cursor, is_asked=is_asked)
    keys = key_offers(view, cursor, is_asked=is_asked)
    is_item = "-" in text[line_around(text, offset).start : cursor.typed.start]
    return chain(keys, value_offers(view, cursor, is_asked=is_asked)) if is_item else keys


def _skeleton(view: SkillView, span: Span) -> Iterator[Offer]:
    text = skeleton(view.assignments[0].candidate.default_name, view.targets)
    split = OWN_LINES.split(text)
    if split and view.document.text[span.end :].strip():
        text = text[: split.body_start]
    yield Offer("--- frontmatter", "snippet", span, text, "A new skill", selected=FILLER_DESCRIPTION)
