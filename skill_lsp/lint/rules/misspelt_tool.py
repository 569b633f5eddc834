"""A tool's name is nearly that of a known tool.

Names are matched exactly, case included, so the rule grants or withholds nothing. A name that is not close to
a known one is left alone, since agents gain tools all the time.
"""

from collections.abc import Iterator

from skill_lsp.document.edits import Span
from skill_lsp.document.problem import Problem
from skill_lsp.lint.known_names import slip_in
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.skill import Item, Marked, Skill

SYNTAX = "tools"
EXAMPLE = Example(
    "claude-code", sample("allowed-tools: Read, Webfetch"), sample("allowed-tools: Read, WebFetch")
)


def check_value(skill: Skill, marked: Marked) -> Iterator[Problem]:
    for rule, span in skill.items_in(marked.field, marked.node):
        name = rule.partition("(")[0]
        if name.isidentifier():
            is_exact = span.end - span.start == len(rule)
            item = Item(name, Span(span.start, span.start + len(name)) if is_exact else span)
            yield from slip_in(item, marked.field, "misspelt-tool", "a tool", "match nothing with it")
