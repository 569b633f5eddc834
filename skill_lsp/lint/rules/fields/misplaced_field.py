"""A field that works only at the top level is under `metadata`.

Moving it there satisfies the specification's validator, and stops it from working: with
`disable-model-invocation` under `metadata`, the model can still call the skill.
"""

from collections.abc import Iterator

from skill_lsp.document.yaml.entries import fix_of, insertion, lines_of, removal, replacement
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Fix
from skill_lsp.text.escapes import any_spelling_of
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example(
    "claude-code",
    sample("metadata:\n  disable-model-invocation: true"),
    sample("disable-model-invocation: true"),
)
# Other fields, such as `model` and `context`, have names that suit an author's own notes too.
_NAMES = ("disable-model-invocation", "user-invocable", "allowed-tools", "disallowed-tools")


def _check(skill: Skill) -> Iterator[Problem]:
    header = skill.header
    if header is None or skill.target.allows_any_metadata:
        return
    for name in _NAMES:
        field, pair = skill.target.schema.properties.get(name), header.find(("metadata", name))
        if not pair or not field or not field.is_honoured or field.is_inert or name in header.entries:
            continue
        if pair[1].text.lower() != str(field.default).lower():
            cause, remedy = f"`{name}` is under `metadata`", "Move it to the top level."
            fix = _moving_up(header, pair[0])
            yield Fault(header.span(pair[0]), cause, remedy, fix=fix).costing("alters", "ignore it")


def _moving_up(header: Header, key: Node) -> Fix | None:
    metadata, value = header.entries["metadata"]
    title, lines = f"Move `{key.text}` to the top level", lines_of(header, key)
    if len(header.entries_of(value)) == 1:
        return fix_of(title, replacement(header, metadata, lines))
    return fix_of(title, removal(header, key), insertion(header, metadata, lines))


register(Rule("misplaced-field", __doc__, _EXAMPLE, SkillCheck(_check, needs=(any_spelling_of(*_NAMES),))))
