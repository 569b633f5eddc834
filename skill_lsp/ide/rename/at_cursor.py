"""Picks the rename for the name under the cursor."""

from skill_lsp.ide.occurrences import Occurrence, occurrence_at
from skill_lsp.ide.refusal import Refusal
from skill_lsp.ide.rename.argument import rename_argument
from skill_lsp.ide.rename.result import Renaming
from skill_lsp.ide.rename.skill import rename_skill
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.references.directory import SIGILS
from skill_lsp.text.edits import Span


def name_at(view: SkillView, offset: int) -> Span | None:
    """The name that would be renamed, without its sigil or its plugin's prefix."""
    found = _renamable_at(view, offset)
    if found is None:
        return None
    name = found.span.of(view.document.text).lstrip(SIGILS).rpartition(":")[2]
    return Span(found.span.end - len(name), found.span.end)


def rename_at(view: SkillView, offset: int, new_name: str, *, can_move: bool) -> Renaming | None:
    """Raises Refusal."""
    found = _renamable_at(view, offset)
    if found is None:
        return None
    # An editor that does not prepare a rename may offer the sigil as part of the name.
    new_name = new_name.lstrip(SIGILS)
    if found.kind == "argument":
        renaming = rename_argument(view, found, new_name)
    elif skill := view.of_skill(found.key):
        renaming = rename_skill(skill, new_name, (view.document.path, found.span), can_move=can_move)
    else:
        raise Refusal(f"`{found.key}` is outside the workspace. Open it to rename it.")
    for document in renaming.edits:
        if document.undecodable:
            raise Refusal(f"`{document.path}` is not UTF-8, so it cannot be edited safely. Save it as UTF-8.")
    return renaming


def _renamable_at(view: SkillView, offset: int) -> Occurrence | None:
    found = occurrence_at(view, offset)
    return found if found and found.kind in ("argument", "skill") else None
