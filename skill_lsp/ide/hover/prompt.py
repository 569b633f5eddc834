"""Hovers that show the body as the model will get it."""

from skill_lsp.document.tokens import Token
from skill_lsp.ide.hover.expanded_line import marked_line, span_in_prompt
from skill_lsp.ide.hover.grouping import grouped
from skill_lsp.ide.markup import Markup
from skill_lsp.ide.view import SkillView
from skill_lsp.resolver.preview import Preview, argument_labels, preview
from skill_lsp.resolver.results import TargetResult
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.text.edits import Span
from skill_lsp.text.masking import masked
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code, series

_MAX_PROMPT = 3000


class _Prompt(NamedTuple):
    result: TargetResult
    tried: Preview
    text: str
    # What the token under the cursor has become.
    value: Span | None


def explain_token(markup: Markup, view: SkillView, offset: int) -> Span | None:
    if offset < view.document.body.start:
        return None
    touched = {one.target: token for one in view.expanders if (token := _token_at(one, offset))}
    if not touched:
        return None
    results = [one for one in view.expanders if one.target in touched]
    token = touched[results[0].target]
    prompts = [_prompt_of(one, touched[one.target]) for one in results]
    lines = (marked_line(prompt.text, prompt.value) for prompt in prompts if prompt.value)
    if line := next(lines, None):
        markup.verbatim(line)
    markup.items(grouped(results, lambda one: _meaning(one, touched[one.target])))
    _show(markup, prompts)
    return token.span


def show_prompts(markup: Markup, view: SkillView) -> None:
    with_arguments = [one for one in view.chosen if one.target.prompt.placeholders]
    _show(markup, [_prompt_of(one, None) for one in view.expanders or with_arguments])


def _token_at(one: TargetResult, offset: int) -> Token | None:
    """The innermost, since a placeholder may be inside inline shell."""
    return next((token for token in reversed(one.skill.tokens) if token.span.holds(offset)), None)


def _meaning(one: TargetResult, token: Token) -> str | None:
    target, names = one.target, argument_labels(one.skill)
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


def _prompt_of(one: TargetResult, token: Token | None) -> _Prompt:
    tried = preview(one)
    text = masked("".join(segment.text for segment in tried.segments))
    return _Prompt(one, tried, text, token and span_in_prompt(one.skill, token, tried.segments))


def _show(markup: Markup, prompts: list[_Prompt]) -> None:
    groups: dict[tuple[str, str], list[str]] = {}
    for prompt in prompts:
        result = prompt.result
        title = result.target.title if result.is_installed else f"{result.target.title} (if installed)"
        if prompt.tried.segments:
            groups.setdefault((_cause(prompt.tried), _excerpt(prompt)), []).append(title)
        elif prompt.tried.turn.notes:
            markup.say(f"gives no prompt. {prompt.tried.turn.notes[0]}", title=title)
    for (cause, text), titles in groups.items():
        markup.say(f"the model gets this {cause}", title=series(titles))
        markup.verbatim(text)


def _cause(tried: Preview) -> str:
    if tried.message is None:
        return "when it picks the skill"
    return f"after {'the example ' if tried.arguments else ''}{code(tried.message)}"


def _excerpt(prompt: _Prompt) -> str:
    """The prompt or, if it is long, the part where the token's value is."""
    if len(prompt.text) <= _MAX_PROMPT:
        return prompt.text
    start = max(prompt.value.start - _MAX_PROMPT // 10, 0) if prompt.value else 0
    end = start + _MAX_PROMPT
    opening, closing = "…" if start else "", "…" if end < len(prompt.text) else ""
    return opening + prompt.text[start:end] + closing
