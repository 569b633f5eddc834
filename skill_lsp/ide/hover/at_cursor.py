"""Picks the hover for the text under the cursor."""

from skill_lsp.document.outline import Slot, outline
from skill_lsp.ide.field_help import explain_key
from skill_lsp.ide.hover import fields, prompt
from skill_lsp.ide.hover.globs import explain_glob
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.lint.analyses.unknown_keys import likely_readers
from skill_lsp.text.edits import Span

_FIELD_HOVERS = {
    "name": fields.explain_name,
    "description": fields.explain_description,
    "arguments": prompt.show_prompts,
    "argument-hint": prompt.show_prompts,
}


def explain(markup: Markup, view: SkillView, offset: int) -> Span | None:
    """Write the hover into `markup`, and give the span that it is about. None if there is nothing to say."""
    span = _in_frontmatter(markup, view, offset) or prompt.explain_token(markup, view, offset)
    return span if markup else None


def _in_frontmatter(markup: Markup, view: SkillView, offset: int) -> Span | None:
    slots = [slot for slot in view.document.derived(outline) if isinstance(slot.path[-1], str)]
    slot = next((slot for slot in reversed(slots) if slot.head.start <= offset <= slot.value.end), None)
    if slot is None:
        return None
    if glob := explain_glob(markup, view, offset):
        return glob
    explain_value = _FIELD_HOVERS.get(str(slot.path[0]))
    if slot.head.holds(offset) or explain_value is None:
        header, name = view.document.frontmatter, str(slot.path[0])
        likely = likely_readers(header, name) if header and name in header.entries else []
        explain_key(markup, view.targets, slot.path, likely)
    if explain_value:
        explain_value(markup, view)
    return _hovered(slot, offset)


def _hovered(slot: Slot, offset: int) -> Span:
    return slot.head if slot.head.holds(offset) else Span(min(slot.value.start, offset), slot.value.end)
