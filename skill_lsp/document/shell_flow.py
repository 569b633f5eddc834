"""Which of a script's commands can give it its exit status."""

from bisect import bisect_left, bisect_right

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
    starts = [operator.span.start for operator in operators]
    for done, step in zip([0, *(step.span.end for step in steps)], steps, strict=False):
        between = [
            kind for kind, _ in operators[bisect_left(starts, done) : bisect_left(starts, step.span.start)]
        ]
        if "!" in between:
            return []
        if between in (["|"], ["|&"]):
            deciding[-1:] = [step]
        elif between == ["&&"]:
            deciding.append(step)
        else:
            deciding = [step]
    return deciding


def _steps(script: Script) -> list[Step]:
    """None at all if the script ends in something else, or cannot be read."""
    if script.errors or any(kind == "heredoc_redirect" for kind, _ in script.constructs):
        return []
    constructs = {span for _, span in script.constructs}
    starts, ends = sorted(span.start for span in constructs), sorted(span.end for span in constructs)

    def is_at_top(span: Span) -> bool:
        around = bisect_right(starts, span.start) - bisect_right(ends, span.start)
        return around <= (1 if span in constructs else 0)

    found = [(Span(words[0].span.start, words[-1].span.end), words) for words in script.commands if words]
    found += [(span, []) for kind, span in script.constructs if kind not in _INSIDE_WORDS]
    found = sorted((item for item in found if is_at_top(item[0])), key=lambda item: item[0])
    steps: list[Step] = []
    pending = sorted(script.redirects, key=lambda redirect: redirect.span)
    for span, words in reversed(found):
        redirects = pending[bisect_left(pending, span.end, key=_start_of) :]
        del pending[bisect_left(pending, span.start, key=_start_of) :]
        whole = Span(span.start, redirects[-1].span.end) if redirects else span
        steps.append(Step(whole, words, redirects))
    steps.reverse()
    end = steps[-1].span.end if steps else 0
    in_background = any(kind == "&" and span.start >= end for kind, span in script.operators)
    return [] if in_background or any(one.value.span.start >= end for one in script.assignments) else steps


def _start_of(redirect: Redirect) -> int:
    return redirect.span.start
