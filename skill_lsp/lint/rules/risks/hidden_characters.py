"""The file has characters that a reviewer does not see, and the model reads.

Tag characters and runs of variation selectors can spell out whole instructions, and direction overrides make
text read differently from how it is shown. Joiners in emoji, and the marks that Persian, Hebrew, Thai and
other scripts need, are left alone. The skill's other text files are checked too. There, a stray zero-width
character, which usually comes with text copied from a web page, is one info for the file.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.search import matches, text_after, text_before
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.cues import character_between, one_of
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import counted

_EXAMPLE = Example(
    "standard",
    sample(body="List the next \u202etide."),
    sample(body="List the next tide."),
    described_as="A body with U+202E, the right-to-left override, before a word.",
)
_BLANKS = "\u200b\u200c\u200d\ufeff"
_DIRECTIONS = "\u202a\u202b\u202c\u202d\u202e"
_HIDDEN = (
    one_of(*_BLANKS, *_DIRECTIONS)
    # Invisible operators, direction isolates, tags and variation selectors.
    | character_between("\u2060", "\u2064")
    | character_between("\u2066", "\u2069")
    | character_between("\U000e0000", "\U000e007f")
    | character_between("\U000e0100", "\U000e01ef")
)
_RUN = _HIDDEN + f"{_HIDDEN}*+"
_FLAG = "\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f"
_RIGHT_TO_LEFT = "[\u0590-\u08ff]"


def _check(resource: Resource) -> Iterator[Problem]:
    text, has_stray = resource.document.text, False
    # A BOM has its own rule.
    for run in matches(resource.document, _RUN, int(text.startswith("\ufeff"))):
        span = Span(*run.span())
        is_stray = resource.kind != "skill" and len(run[0]) <= 2 and not run[0].strip(_BLANKS + "\u2060")
        if not (is_stray and has_stray) and not _is_needed(text, span):
            has_stray |= is_stray
            amount = counted(len(run[0]), "character")
            cause = f"There is hidden text here ({amount}, from U+{ord(run[0][0]):04X})"
            fix = Fix.replacing(span, "", "Remove the hidden characters")
            yield Fault(span, cause, "Remove it.", fix=fix).costing("harmless" if is_stray else "alters")


def _is_needed(text: str, span: Span) -> bool:
    run, neighbours = span.of(text), text[span.start - 1 : span.start] + text[span.end : span.end + 1]
    if re.fullmatch(_FLAG, neighbours[:1] + run):
        return True
    if len(run) > 2 or "\u202d" in run or "\u202e" in run:
        return False
    if run[0] in _DIRECTIONS or "\u2066" <= run[0] <= "\u2069":
        return (
            re.search(_RIGHT_TO_LEFT, text_before(text, span.start) + text_after(text, span.end)) is not None
        )
    if run == "\u200b" and "`" in neighbours:
        # The usual way to show a fence inside a fence.
        return True
    is_joiner = run in ("\u200b", "\u200c", "\u200d") or (len(run) == 1 and run >= "\U000e0100")
    return is_joiner and any(character >= "\u0590" for character in neighbours)


_CHECK = ResourceCheck(_check, ("skill", "reference", "script", "text"), needs=(_RUN,))
register(Rule("hidden-characters", __doc__, _EXAMPLE, _CHECK, is_about_risk=True))
