"""Which of a script's commands can give it its exit status."""

from skill_lsp.document.shell import Redirect, Script, Word
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

_INSIDE_WORDS = ("command_substitution", "process_substitution")


class Step(NamedTuple):
    """A command at the top of a script. The span includes the redirects after it."""

    span: Span
    # Empty for a group, a loop, `[[ ... ]]` and the like.
    words: list[Word]
    redirects: list[Redirect]


def last_step(script: Script) -> Step | None:
    steps = _steps(script)
    return steps[-1] if steps else None


def deciding_steps(script: Script) -> list[Step]:
    """Those whose failure fails the script: of `a || b && c | d`, they are `b` and `d`."""
    steps = _steps(script)
    deciding: list[Step] = []
    operators = sorted(script.operators, key=lambda operator: operator.span)
    for done, step in zip([0, *(step.span.end for step in steps)], steps, strict=False):
        between = [kind for kind, span in operators if done <= span.start < step.span.start]
        if "!" in between:
            return []
        if between in (["|"], ["|&"]):
            deciding[-1:] = [step]
        else:
            deciding = [*deciding, step] if between == ["&&"] else [step]
    return deciding


def _steps(script: Script) -> list[Step]:
    """None at all if the script ends in something else, or cannot be read."""
    if script.errors or any(kind == "heredoc_redirect" for kind, _ in script.constructs):
        return []

    def is_at_top(span: Span) -> bool:
        return not any(
            outer != span and outer.start <= span.start < outer.end for _, outer in script.constructs
        )

    found = [(Span(words[0].span.start, words[-1].span.end), words) for words in script.commands if words]
    found += [(span, []) for kind, span in script.constructs if kind not in _INSIDE_WORDS]
    found = sorted((item for item in found if is_at_top(item[0])), key=lambda item: item[0])
    steps: list[Step] = []
    pending = sorted(script.redirects, key=lambda redirect: redirect.span)
    for span, words in reversed(found):
        redirects = [redirect for redirect in pending if redirect.span.start >= span.end]
        pending = [redirect for redirect in pending if redirect.span.start < span.start]
        whole = Span(span.start, redirects[-1].span.end) if redirects else span
        steps.insert(0, Step(whole, words, redirects))
    end = steps[-1].span.end if steps else 0
    in_background = any(kind == "&" and span.start >= end for kind, span in script.operators)
    return [] if in_background or any(one.value.span.start >= end for one in script.assignments) else steps
