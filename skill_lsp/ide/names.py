"""A subagent's file as the features see it, and where the names of subagents and their skills lead."""

from skill_lsp.document.source import Document
from skill_lsp.ide.snapshot import Snapshot
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.references.scope import NameScope, scope_of_skill, scope_of_subagent
from skill_lsp.targets.calling.delegation import loaded_subagent
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple


class SubagentView(NamedTuple):
    document: Document
    scope: NameScope
    snapshot: Snapshot


def subagent_view(snapshot: Snapshot, path: str) -> SubagentView | None:
    """None unless the file defines a subagent."""
    file = snapshot.checker.files.get(snapshot.disk.real(path))
    scope = file and scope_of_subagent(snapshot.workspace, file)
    return SubagentView(snapshot.disk.read(path), scope, snapshot) if scope else None


def scope_of(view: SkillView | SubagentView) -> NameScope | None:
    if isinstance(view, SubagentView):
        return view.scope
    scopes = (scope_of_skill(view.snapshot.workspace, one) for one in (*view.assignments, *view.also_judging))
    return next(filter(None, scopes), None)


def named_definition(view: SkillView | SubagentView, offset: int) -> tuple[str, Span] | None:
    """The path of the file that the name at the cursor stands for, and a span in it."""
    scope = scope_of(view)
    if scope is None:
        return None
    delegation = scope.delegation
    if isinstance(view, SubagentView):
        named = next((one for one in delegation.in_subagent(view.document) if one.span.holds(offset)), None)
        entry = named and scope.skill(named.name, named.use)
        return (entry.path, entry.name_span) if entry else None
    skill = next(one.skill for one in (*view.chosen, *view.judging) if one.target is scope.skill_set.target)
    for name in filter(None, [delegation.subagent_named_by(skill), *delegation.subagents_started(skill)]):
        subagent = name.span.holds(offset) and loaded_subagent(name.text, scope.subagents(name.text))
        if subagent and subagent.file:
            return subagent.file.path, subagent.name_span
    return None
