"""A regular expression in the frontmatter does not compile.

In cmagent, that is one of `activation.patterns` or a hook's `matcher`. A glob such as `*.py` is the usual
cause.
"""

from collections.abc import Iterator

from skill_lsp.document.problem import Problem
from skill_lsp.document.wording import code
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.skill import Marked, Skill

SYNTAX = "regex"
EXAMPLE = Example(
    "cmagent",
    sample("activation:\n  patterns: ['(high|low tide']"),
    sample("activation:\n  patterns: ['(high|low) tide']"),
)


def check_value(skill: Skill, marked: Marked) -> Iterator[Problem]:
    from skill_lsp.document.regexes import regex_flaw

    for pattern, span in skill.items_in(marked.field, marked.node):
        if flaw := regex_flaw(pattern):
            remedy = "Mend it, or put a backslash before a character that is meant literally."
            yield Problem(
                "invalid-regex", "alters", span, f"{code(pattern)} {flaw}", "not match by it", remedy
            )
