"""Hovers that show the body as the model will get it."""

from skill_lsp.document.tokens import Token
from skill_lsp.ide.hover.grouping import grouped
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import TargetResult, argument_labels, preview
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.calling.turn import Segment
from skill_lsp.text.edits import Span
from skill_lsp.text.masking import masked
from skill_lsp.text.wording import code, series

_MAX_PROMPT = 3000


def explain_token(markup: Markup, view: SkillView, offset: int) -> Span | None:
    if offset < view.document.body.start:
        return None
    touched = {one.assignment.target: token for one in view.expanders if (token := _token_at(one, offset))}
    if not touched:
        return None
    results = [one for one in view.expanders if one.assignment.target in touched]
    token = touched[results[0].assignment.target]
    markup.items(grouped(results, lambda one: _meaning(one, touched[one.assignment.target])))
    _show(markup, view, results, token)
    return token.span


def show_prompts(markup: Markup, view: SkillView) -> None:
    with_arguments = [one for one in view.chosen if one.assignment.target.prompt.placeholders]
    _show(markup, view, view.expanders or with_arguments, None)


def _token_at(one: TargetResult, offset: int) -> Token | None:
    """The innermost, since a placeholder may be inside inline shell."""
    return next((token for token in reversed(one.skill.tokens) if token.span.holds(offset)), None)


def _meaning(one: TargetResult, token: Token) -> str | None:
    target, names = one.assignment.target, argument_labels(one.skill)
    if token.kind == "shell":
        return (
            f"runs this under {code(one.skill.shell)} each time the skill is used, before the model sees "
            "the prompt, and puts the output in its place. It is not run here."
        )
    if token.kind == "variable":
        return target.prompt.variables.get(token.key)
    if token.kind == "escape":
        return "keeps what follows as text."
    if token.kind == "all":
        return "everything typed after the command."
    if token.kind == "named":
        return f"argument {names.index(token.key) + 1}, {code(token.key)}." if token.key in names else None
    position = position_of(token) - target.prompt.first_index
    if position < 0:
        return f"no argument, since it counts from {target.prompt.first_index}."
    return f"argument {position + 1}" + (f", {code(names[position])}." if position < len(names) else ".")


def _show(markup: Markup, view: SkillView, results: list[TargetResult], near: Token | None) -> None:
    groups: dict[tuple[str | None, str], list[str]] = {}
    for one in results:
        tried = preview(one.skill)
        target = one.assignment.target
        title = target.title if target in view.targets else f"{target.title} (if installed)"
        if tried.segments:
            groups.setdefault((tried.message, _excerpt(one, tried.segments, near)), []).append(title)
        elif tried.turn.notes:
            markup.say(f"gives no prompt. {tried.turn.notes[0]}", title=title)
    for (message, prompt), titles in groups.items():
        cause = f"after {code(message)}" if message else "when it picks the skill"
        markup.say(f"the model gets this {cause}", title=series(titles))
        markup.verbatim(prompt)


def _excerpt(one: TargetResult, segments: list[Segment], near: Token | None) -> str:
    """The prompt or, if it is long, the part where the token's value is."""
    prompt = masked("".join(segment.text for segment in segments))
    if len(prompt) <= _MAX_PROMPT:
        return prompt
    start = max(_offset_of(one, segments, near) - _MAX_PROMPT // 10, 0) if near else 0
    end = start + _MAX_PROMPT
    opening, closing = "…" if start else "", "…" if end < len(prompt) else ""
    return opening + prompt[start:end] + closing


def _offset_of(one: TargetResult, segments: list[Segment], token: Token) -> int:
    """Where the token's value is in the prompt, which is the body with parts added or replaced."""
    in_body, in_prompt = one.skill.body.start, 0
    for segment in segments:
        written = 0 if segment.kind == "added" else len(segment.source or segment.text)
        if in_body + written > token.span.start:
            return in_prompt + min(token.span.start - in_body, len(segment.text))
        in_body, in_prompt = in_body + written, in_prompt + len(segment.text)
    return in_prompt
