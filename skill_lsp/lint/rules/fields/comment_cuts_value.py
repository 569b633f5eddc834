"""A `#` starts a comment in the middle of a value.

In YAML, a `#` after a space ends an unquoted value, so `Fixes issue #12 quickly` is read as `Fixes issue`.
The rest of a description, often the part that says when to use the skill, never reaches the model.
Ordinary comments, with a space after the `#`, are left alone. The fix gives the model text that it did not
get before, and that may have been a comment after all, so it is unsafe.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.yaml.quoting import quoted
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Effect, Fault, FaultKind, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "claude-code",
    sample(description="Prints tides for berth #4. Use when the user asks about tides."),
    sample(description='"Prints tides for berth #4. Use when the user asks about tides."'),
)

_HASH = "#"
_COMMENT = rf"[ \t]+({_HASH}[^\r\n]*?)(?<![ \t])[ \t]*(?=[\r\n]|\Z)"
# No sentence ends in one of these, so what follows is not a comment even with a space after the `#`.
_UNFINISHED_SENTENCE = r"(?i)(?:\b(?:the|an?|of|with|by|for|and|or|to|in|as|like|issue|pr|using)|[,(])$"


def _check(skill: Skill) -> Iterator[Problem]:
    header = skill.header
    if header is None or _HASH not in header.excerpt.text:
        return
    for name, (_, value) in header.entries.items():
        field = skill.target.schema.properties.get(name)
        if (
            not value.is_plain
            or value.is_alias
            or field is None
            or "string" not in (field.types or ["string"])
        ):
            continue
        comment = re.compile(_COMMENT).match(header.excerpt.text, value.end)
        if comment is None or "skill-lsp:" in comment[1]:
            continue
        is_prose = " " in value.text or not value.text or name == "description"
        if not is_prose or not (
            re.match(r"#[^\s#]", comment[1]) or re.search(_UNFINISHED_SENTENCE, value.text[-10:])
        ):
            continue
        lost = header.excerpt.locate(*comment.span(1))
        whole = Span(header.span(value).start if value.text else lost.start, lost.end)
        fix = Fix.replacing(whole, quoted(whole.of(skill.document.text)), "Quote the value")
        effect: Effect = "harmless" if field.is_inert else "alters"
        cause = f"` #` starts a YAML comment inside `{name}`"
        yield Fault(lost, cause, "Quote the value.", fix=fix).costing(effect, f"drop {code(comment[1])}")


register(
    Rule("comment-cuts-value", __doc__, _EXAMPLE, SkillCheck(_check), reports=FaultKind.COMMENT_CUTS_VALUE)
)
