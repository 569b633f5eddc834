"""A tool's name is nearly that of a known tool.

Names are matched exactly, case included, so the rule grants or withholds nothing. A name that is not close to
a known one is left alone, since agents gain tools all the time.
"""

from collections.abc import Iterator

from skill_lsp.lint.analyses.known_names import misspelling
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.loading.parsed_skill import Item
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Problem

_EXAMPLE = Example(
    "claude-code", sample("allowed-tools: Read, Webfetch"), sample("allowed-tools: Read, WebFetch")
)


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    tools = skill.target.tools
    for rule, span in skill.items_in(field_value.field, field_value.node):
        name = tools.name_in(rule)
        if name.isidentifier():
            is_exact = span.end - span.start == len(rule)
            item = Item(name, Span(span.start, span.start + len(name)) if is_exact else span)
            yield from misspelling(item, tools.names, "a tool", "match nothing with it")


register(Rule("misspelt-tool", __doc__, _EXAMPLE, ValueCheck(_check, syntax="tools")))
