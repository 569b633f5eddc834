"""Text that was meant as an example will run as inline shell.

Agents look for inline shell without reading the Markdown, so a code fence does not protect it. In OpenCode
and in older releases of Claude Code, a code span that ends in `!` can start a command too, which runs on to
the next backtick. A fence that holds nothing but inline shell is assumed to be there to wrap its output.
"""

from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import occurrences
from skill_lsp.document.tokens import SHELL_START
from skill_lsp.lint.analyses.inline_commands import SPAN_REMEDY, accident_in, runs_inline_shell
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, code_at
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "claude-code",
    sample(body="A report looks like this:\n\n```markdown\nStatus: !`echo ebbing`\n```"),
    sample(body="A report looks like this:\n\n```markdown\nStatus: ebbing\n```"),
)


def _check(skill: Skill) -> Iterator[Problem]:
    document = skill.document
    commands = skill.inline_commands
    for token in commands[:MAX_CANDIDATES]:
        if fault := accident_in(document, token):
            yield Fault(token.span, fault[0], fault[1]).costing("alters", f"run {code(token.key.strip())}")
    running = {token.span.start for token in commands}
    for _, start in islice(occurrences(document, (" !`",), skill.body.start), MAX_CANDIDATES):
        region = None if start + 1 in running else code_at(document, start + 1)
        is_ending = region and not region.is_block and region.span.end == start + 3
        if is_ending and document.text.find("`", start + 3) >= 0:
            cause = "This code span ends in ` !`, which some loaders take for the start of inline shell"
            yield Fault(Span(start + 1, start + 3), cause, SPAN_REMEDY).costing("alters")


_CHECK = SkillCheck(_check, needs=(SHELL_START,), applies_to=runs_inline_shell)
register(Rule("accidental-shell", __doc__, _EXAMPLE, _CHECK, is_about_risk=True))
