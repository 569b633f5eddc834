"""Where the frontmatter is: the ways of splitting a file, and why a split can fail."""

import re
from functools import cache

from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.lines import BOM, line_around, line_ending, rest_of_line
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code

_LATE_FENCE_REACH = 4096
# Lines that are a `key: value`, or part of one.
_FIELD_LINES = r"(?:(?:[\w-]++:|[ \t]++\S|- )[^\n]*+\n)++"
_compiled = cache(re.compile)


class Split(NamedTuple):
    header: Span
    body_start: int


class Fences(NamedTuple):
    """A splitting strategy. The header lies between the two patterns, and the body follows."""

    # Matched at the start of the file.
    opener: str
    # Searched for from the opener's last character, so that one line end can serve both.
    closer: str
    # An unclosed header runs to the end of the file.
    open_ended: bool = False
    # White space before the closer is not part of the header.
    trims: bool = False

    def split(self, text: str) -> Split | None:
        opener, closer = _compiled(self.opener), _compiled(self.closer)
        opening = opener.match(text)
        if opening is None:
            return None
        start = opening.end()
        closing = closer.search(text, start - (text[start - 1] == "\n"))
        if closing is None:
            return Split(Span(start, len(text)), len(text)) if self.open_ended else None
        end = max(start, closing.start())
        return Split(Span(start, start + len(text[start:end].rstrip()) if self.trims else end), closing.end())


# What a person would see as frontmatter: two lines of three dashes, the first at the top.
OWN_LINES = Fences(r"\ufeff?---[ \t]*\r?\n", r"\n---[ \t]*(?:\r?\n|\Z)")


def explain_no_header(text: str, fences: Fences) -> Fault:
    """Why `fences` finds no frontmatter in the text."""
    if re.match(fences.opener, text):
        return _explain_no_closer(text)
    start = int(text.startswith(BOM))
    fix: Fix | None
    if start and re.match(fences.opener, text[1:]):
        fix = Fix.replacing(Span(0, 1), "", "Remove the byte order mark", safe=True)
        cause = "A byte order mark (BOM) comes before the opening `---`"
        return FaultKind.BYTE_ORDER_MARK.at(
            Span(0, 4), cause, "Save the file as UTF-8 without a BOM.", fix=fix
        )
    first_line = rest_of_line(text, start)
    if re.match(r"\ufeff?---\r(?!\n)", text):
        cause = "The lines end in a lone carriage return"
        return FaultKind.MALFORMED_FENCE.at(first_line, cause, "Save the file with LF or CRLF line ends.")
    if blank := re.match(r"\ufeff?\s+(?=---\s)", text):
        fix = Fix.replacing(Span(0, blank.end()), "", "Move the frontmatter to the top", safe=True)
        cause = "White space comes before the opening `---`"
        return FaultKind.LATE_FRONTMATTER.at(
            Span(start, blank.end() + 3), cause, "Start the file with `---`.", fix=fix
        )
    if re.match(r"\s*[-–—]{2,}", first_line.of(text)) or first_line.of(text) in ("—", "+++"):
        return _malformed(text, first_line, "opening")
    head = opening_text(text)
    if late := re.search(r"(?m)^---(?=[ \t]*\r?\n(?:[\w-]+:.*\n)*?(?:name|description):)", head):
        cause = "The frontmatter is not at the top of the file"
        remedy = "Move the text above it below the closing `---`."
        fix = _moving_to_body(text, Span(start, late.start()))
        return FaultKind.LATE_FRONTMATTER.at(Span(start, late.end()), cause, remedy, fix=fix)
    if re.match(r"\ufeff?(?:name|description):", text):
        cause = "The fields at the top have no opening `---`"
        remedy = "Put a line of `---` above and below them."
        return FaultKind.MISSING_FRONTMATTER.at(
            first_line, cause, remedy, fix=_fencing(text, start, has_opener=False)
        )
    cause = "The file has no frontmatter" if text[start:].strip() else "The file is empty"
    remedy = "Start it with `name` and `description` between two `---` lines."
    return FaultKind.MISSING_FRONTMATTER.at(first_line, cause, remedy)


def opening_text(text: str) -> str:
    """The part that may hold misplaced frontmatter. What follows a code fence may be an example."""
    # One on the first line wraps the whole skill, as when it is pasted from a chat.
    end = text.find("```", 4, _LATE_FENCE_REACH)
    return text[: end if end >= 0 else _LATE_FENCE_REACH]


def _explain_no_closer(text: str) -> Fault:
    opening = rest_of_line(text, int(text.startswith(BOM)))
    attempt = re.compile(r"\n[ \t]*(?:[-–—]{2,}|\.\.\.\s*$)", re.MULTILINE).search(text, opening.end)
    if attempt is None:
        cause = "The frontmatter has no closing `---`"
        remedy, fix = (
            "Add a line of `---` after the last field.",
            _fencing(text, text.find("\n") + 1, has_opener=True),
        )
        return FaultKind.UNCLOSED_FRONTMATTER.at(opening, cause, remedy, fix=fix)
    line = line_around(text, attempt.start() + 1)
    if line.of(text) == "---":
        cause = "The frontmatter is empty"
        return FaultKind.MISSING_FRONTMATTER.at(
            Span(opening.start, line.end), cause, "Add `name` and `description`."
        )
    return _malformed(text, line, "closing")


def _fencing(text: str, fields_start: int, *, has_opener: bool) -> Fix | None:
    """Adds the lines of dashes that are missing around the fields."""
    fields = re.compile(_FIELD_LINES).match(text, fields_start)
    if fields is None:
        return None
    offsets = [] if has_opener else [fields.start()]
    if not text.startswith("---", fields.end()):
        offsets.append(fields.end())
    return Fix("Add `---`", tuple(Edit(Span(at, at), "---" + line_ending(text)) for at in offsets))


def _moving_to_body(text: str, above: Span) -> Fix | None:
    """Not for a code fence around the whole skill, whose other end would be left behind."""
    split = OWN_LINES.split(text[above.end :])
    if split is None or "```" in above.of(text) or text[above.end + split.body_start - 1] != "\n":
        return None
    body = above.end + split.body_start
    return Fix("Move the frontmatter to the top", (Edit(above, ""), Edit(Span(body, body), above.of(text))))


def _malformed(text: str, line: Span, which: str) -> Fault:
    written = line.of(text)
    only_spacing = written.strip() == "---"
    cause = (
        f"The {which} `---` has white space beside it" if only_spacing else f"{code(written)} is not `---`"
    )
    fix = None
    if not written.strip(" \t-–—."):
        fix = Fix.replacing(line, "---", "Replace with `---`", safe=only_spacing)
    return FaultKind.MALFORMED_FENCE.at(line, cause, f"Write the {which} line as exactly `---`.", fix=fix)


def explain_early_close(text: str, split: Split, meant: Split | None) -> Fault | None:
    """The dashes that end `split`'s header before the line that the author meant to end it."""
    if meant is None or split.header.end >= meant.header.end - 1:
        return None
    dashes = text.find("---", split.header.end, meant.header.end)
    if dashes < 0:
        return None
    cause = "`---` inside the frontmatter is taken for its end"
    return FaultKind.EARLY_FENCE.at(Span(dashes, dashes + 3), cause, "Use a dash (—) or other punctuation.")
