"""The body opens with a second block of frontmatter.

Agents read only the first block, and give the second to the model as text. It happens when a tool adds a
header to a file that already has one.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example("standard", sample(body=sample("license: MIT")), sample("license: MIT"))
_BLOCK = r"\s*+(---)\r?\n((?:(?:[\w-]++:|[ \t]|- )[^\n]*+\n){1,100}+)---"


def _check(subject: Subject) -> Iterator[Problem]:
    skill = subject.skills[0]
    block = skill.header and re.compile(_BLOCK).match(subject.document.text, skill.body.start)
    if block and any(key in skill.target.schema.properties for key in re.findall(r"(?m)^[\w-]+", block[2])):
        cause = "This is a second block of frontmatter, and only the first is read"
        yield Fault(Span(*block.span(1)), cause, "Merge the two.").costing("alters")


register(Rule("second-frontmatter", __doc__, _EXAMPLE, FileCheck(_check)))
