"""Completion of the names of subagents, and of skills in rules and in a subagent's file."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from skill_lsp.document.outline import cursor_at
from skill_lsp.document.search import text_before
from skill_lsp.ide.completion.offers import Offer, word_at
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.names import SubagentView, scope_of
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.references.scope import NameScope
from skill_lsp.targets.calling.delegation import Use
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.edits import Span

_NAME = r"[\w:-]*"


def name_offers(view: SkillView | SubagentView, offset: int, *, is_asked: bool) -> Iterator[Offer] | None:
    """None unless a name of a skill or a subagent belongs at the cursor."""
    scope = scope_of(view)
    if scope is None:
        return None
    delegation, text = scope.delegation, view.document.text
    line = text_before(text, offset)
    before = re.sub(r"[\w-][\w:-]*\Z", "", line)
    typed = line[len(before) :]
    span = word_at(text, offset, typed, _NAME)
    cursor = cursor_at(view.document, offset) if offset <= view.document.body.start else None
    if isinstance(view, SubagentView):
        is_listing = cursor and cursor.path[:1] == (delegation.preload_field,)
        # After the key or a name, Enter must still start a new line.
        is_wanted = is_asked or typed or before.endswith(("[", ", ", "- "))
        is_at_name = re.search(r"""(?:[\[,]|[:,\w-] +)["']?\Z""", before)
        return (
            _skills(view, scope, "preload", span, typed) if is_listing and is_wanted and is_at_name else None
        )
    if re.search(rf"\b{delegation.skill_tool}\(\Z", before):
        is_denying = cursor and "disallowed" in str(cursor.path[:1])
        return _skills(view, scope, "deny" if is_denying else "allow", span, typed)
    is_field = cursor and cursor.path == (delegation.subagent_field,) and re.search(r""": +["']?\Z""", before)
    if is_field or re.search(rf"""{delegation.subagent_parameter}["'`]* ?[:=] ?["'`]\Z""", before):
        return _subagents(scope, span)
    return None


def _subagents(scope: NameScope, span: Span) -> Iterator[Offer]:
    for subagent in scope.subagents():
        if not subagent.flaw:
            explain = partial(Markup.say, text=subagent.description)
            yield Offer(subagent.name, "choice", span, None, "subagent", explain)


def _skills(
    view: SkillView | SubagentView, scope: NameScope, use: Use, span: Span, typed: str
) -> Iterator[Offer]:
    snapshot = view.snapshot
    own = snapshot.disk.real(view.document.path)
    delegation, cross_check = scope.delegation, snapshot.checker.cross_checks.get(scope.skill_set)
    entries: Iterable[Entry] = cross_check.all_entries().values() if cross_check else scope.all_skills()
    for entry in entries:
        name = delegation.full_name(entry)
        if entry.status != "active" or entry.candidate.real == own or typed.lower() not in name.lower():
            continue
        if not delegation.why_closed(entry, use, scope.env):
            yield Offer(name, "skill", span, None, "skill", partial(Markup.say, text=entry.description))
