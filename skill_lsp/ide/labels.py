"""The short labels that an editor shows above a skill and inside its lines."""

from collections.abc import Iterator
from typing import Literal

from skill_lsp.ide.outcomes import wording_of
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import argument_labels
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.units import estimated_tokens
from skill_lsp.text.wording import counted, series

_MAX_TITLES = 2


class InlineLabel(NamedTuple):
    offset: int
    text: str
    kind: Literal["command", "argument"]


def top_labels(view: SkillView) -> list[str]:
    """The skill's command, and what becomes of it in the targets that it is checked for."""
    results = sorted([*view.chosen, *view.judging], key=lambda one: one.entry.status == "active")
    # The line has to be short, so targets that only accept the skill are left out if there are others.
    results = [one for one in results if one.outcome != "accepted"] or results
    groups: dict[str, list[str]] = {}
    for one in results:
        groups.setdefault(wording_of(one).template, []).append(one.target.short_title)
    outcomes = (
        template.format(series(titles) if len(titles) <= _MAX_TITLES else counted(len(titles), "target"))
        for template, titles in groups.items()
    )
    return [" ".join(view.commands) or "No command", " · ".join(outcomes)]


def cost_label(view: SkillView) -> str | None:
    """For the first agent that loads the skill. Its line counts in full, whatever the budget."""
    results = (one for one in (*view.chosen, *view.judging) if isinstance(one.target, Agent))
    loading = [one for one in results if one.entry.status == "active"]
    if not loading:
        return None
    # The specification has only a plain listing, and stands for the agents that follow it.
    result = min(loading, key=lambda one: one.outcome == "accepted")
    listing = result.catalog.listing()
    lines = (line.wanted or line.text for line in listing.lines if line.entry is result.entry)
    line = "" if listing.is_on_request else next(lines, None) or ""
    tokens, body_tokens = estimated_tokens(line), estimated_tokens(result.skill.body_text)
    return f"~{tokens:,} tokens a turn, ~{body_tokens:,} on invocation"


def inline_labels(view: SkillView, visible: Span) -> Iterator[InlineLabel]:
    """The command after the skill's name, and an argument's name after its number."""
    header = view.document.frontmatter
    if header and (pair := header.entries.get("name")) and view.commands:
        end = header.value_span(pair).end
        if visible.holds(end):
            yield InlineLabel(end, " ".join(view.commands), "command")
    names = {one.target: argument_labels(one.skill) for one in view.expanders}
    for token, one in view.tokens:
        if token.kind == "index" and visible.holds(token.span.end):
            target = one.target
            position = position_of(token) - target.prompt.first_index
            if 0 <= position < len(names[target]):
                yield InlineLabel(token.span.end, names[target][position], "argument")
