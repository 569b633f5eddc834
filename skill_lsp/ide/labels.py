"""The short labels that an editor shows above a skill and inside its lines."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import argument_labels
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.edits import Span


class InlineLabel(NamedTuple):
    offset: int
    text: str
    kind: Literal["command", "argument"]


def top_labels(view: SkillView) -> list[str]:
    """The skill's command, and how many targets load it."""
    loading = sum(one.entry.status == "active" for one in [*view.chosen, *view.others])
    return [" ".join(view.commands) or "No command", f"Loads in {loading} of {len(TARGETS)} targets"]


def inline_labels(view: SkillView, visible: Span) -> Iterator[InlineLabel]:
    """The command after the skill's name, and an argument's name after its number."""
    header = view.document.frontmatter
    if header and (pair := header.entries.get("name")) and view.commands:
        end = header.value_span(pair).end
        if visible.holds(end):
            yield InlineLabel(end, " ".join(view.commands), "command")
    names = {one.assignment.target: argument_labels(one.skill) for one in view.expanders}
    for token, one in view.tokens:
        if token.kind == "index" and visible.holds(token.span.end):
            target = one.assignment.target
            position = position_of(token) - target.prompt.first_index
            if 0 <= position < len(names[target]):
                yield InlineLabel(token.span.end, names[target][position], "argument")
