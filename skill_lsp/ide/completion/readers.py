"""Whose schemas say what can be written at a path in the frontmatter."""

from skill_lsp.document.outline import Path
from skill_lsp.ide.field_help import fields_at
from skill_lsp.ide.view import SkillView
from skill_lsp.targets.schema import Field
from skill_lsp.targets.target import Target


def readers_of(view: SkillView, path: Path) -> list[tuple[Target, Field]]:
    """The chosen targets, or the agents that define the key if none of these does."""
    targets = view.targets if fields_at(view.targets, path) else view.possible_targets
    return [(target, field) for target in targets for field in fields_at([target], path)]


def fields_of(view: SkillView, path: Path) -> list[Field]:
    return [field for _, field in readers_of(view, path)]
