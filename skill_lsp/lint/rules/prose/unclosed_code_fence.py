"""A code block has no closing fence.

The instructions after it read as part of the code, up to the end of the next block or of the file.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.markdown.code import code_regions
from skill_lsp.document.search import count_of, text_before
from skill_lsp.document.source import Document
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.cues import one_of
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.lines import rest_of_line

_EXAMPLE = Example(
    "standard",
    sample(body="```sh\ntides --today\n\nThen give the height in metres."),
    sample(body="```sh\ntides --today\n```\n\nThen give the height in metres."),
)
_MARKERS = ("```", "~~~")
# It follows a line break, which makes the search faster. With its marker twice, a line has a code span.
_FENCE = r"\n[ \t>]*+(?:[-*] |\d+\. )?(?:`{3,}+(?!.*```)|~{3,})"


def _check(subject: Subject) -> Iterator[Problem]:
    document, text = subject.document, subject.document.text
    # Fences that pair up are closed as the author and the model see them, even if nested wrongly.
    if _count_fences(document) % 2 == 0:
        return
    for block in document.derived(code_regions).blocks:
        opening = re.compile(r"`{3,}|~{3,}").match(text, block.span.start)
        indent = len(text_before(text, block.span.start))
        if opening and _is_unclosed(text[opening.end() : block.span.end], opening[0], indent):
            span = rest_of_line(text, block.span.start)
            remedy = "Add its closing fence, or remove this one if it is stray."
            yield Fault(span, "This code block is not closed", remedy).costing("alters")
            return


def _count_fences(document: Document) -> int:
    count = 0
    for marker in _MARKERS:
        anywhere = count_of(document, marker)
        if anywhere and anywhere != count_of(document, "\n" + marker):
            return len(re.findall(_FENCE, "\n" + document.text))
        # Each of them starts a line, so each is a fence.
        count += anywhere
    return count


def _is_unclosed(rest: str, fence: str, indent: int) -> bool:
    """It has no closer, or has taken that of a later block."""
    return (
        not rest.rstrip().endswith(fence)
        or re.search(rf"\n[ \t]{{0,{indent + 3}}}{fence}\w", rest) is not None
    )


register(Rule("unclosed-code-fence", __doc__, _EXAMPLE, FileCheck(_check, needs=(one_of(*_MARKERS),))))
