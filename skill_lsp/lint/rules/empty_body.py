"""The skill has no instructions.

The model gets nothing when the skill is used. ShadowCode skips any skill with a blank body, and cmagent
requires one even where `command-dispatch` means that no model reads it.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.edits import Span
from skill_lsp.document.problem import Problem
from skill_lsp.document.source import Document
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.skill import Skill

EXAMPLE = Example("shadowcode", sample(body=""), sample())


def concerns(document: Document) -> bool:
    return not re.compile(r"\S").search(document.text, document.body.start)


def check_skill(skill: Skill) -> Iterator[Problem]:
    # A skill can exist for its hooks alone.
    if concerns(skill.document) and not skill.rejection and "hooks" not in skill.fields:
        end = len(skill.document.text.rstrip())
        span = Span(max(end - 3, 0), end)
        yield Problem("empty-body", "alters", span, "The skill has no body", remedy="Write its instructions.")
