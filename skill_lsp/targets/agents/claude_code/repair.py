"""Claude Code's repair of frontmatter that is not valid YAML."""

import re

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.dialects.bun_yaml import BUN_YAML
from skill_lsp.document.yaml.header import Header
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.javascript import SPACE, SPACES

_ENTRY = (
    rf"(?m)^[a-zA-Z_-]++:(?P<gap>(?:(?!\n){SPACE})++)(?P<value>[^{SPACES}][^\r\n\u2028\u2029]*+)(?P<cr>\r?)$"
)
_SPECIAL = r"[{}\[\]*&#!|>%@`]|: "
# A value that may be YAML of its own, or part of some, so that quoting it could change its meaning.
_AMBIGUOUS = r"""(?a)^(?:[&!|>]|\*[\w-]+(?=$|[\s,])|\[(?!.*\]$)|\{(?!.*\})|"(?!.*"$)|'(?!.*'$))|(?:^|\s)#"""


def repair(document: Document, excerpt: Excerpt) -> Excerpt:
    """Tabs become spaces and special values are quoted: at first only on lines that end in a bare LF."""
    text = excerpt.text
    edits = [Edit(Span(*tabs.span()), "  " * len(tabs[0])) for tabs in re.finditer(r"(?<![^\r\n])\t+", text)]
    entries = [entry for entry in re.finditer(_ENTRY, text) if _needs_quotes(document, entry["value"])]
    edits += [edit for entry in entries if not entry["cr"] for edit in _quoting(entry)]
    repaired = excerpt.edited(edits)
    if "\r\n" not in text or re.search(r"\r(?!\n)", text) or _read(document, repaired):
        return repaired
    if any(_is_ambiguous(document, entry["value"]) for entry in entries):
        return repaired
    edits += [edit for entry in entries if entry["cr"] for edit in _quoting(entry)]
    return excerpt.edited(edits)


def _needs_quotes(document: Document, value: str) -> bool:
    if not re.search(_SPECIAL, value):
        return False
    if value[0] in "\"'":
        return value[-1] != value[0] and _style_alone(document, value) != value[0]
    return value[0] != "[" or _style_alone(document, value) != "flow"


def _is_ambiguous(document: Document, value: str) -> bool:
    return bool(re.search(_AMBIGUOUS, value)) or (value[0] == "{" and _style_alone(document, value) == "flow")


def _style_alone(document: Document, value: str) -> str | None:
    """The value's YAML style, if it is valid by itself."""
    header = _read(document, Excerpt(f"key: {value}"))
    return header.entries["key"][1].style if header else None


def _quoting(entry: re.Match[str]) -> list[Edit]:
    """Insertions only, so that each part of the value keeps its own place in the file."""
    start, end = entry.span("value")
    escapes = [start + found.start() for found in re.finditer(r'["\\]', entry["value"])]
    return [
        Edit(Span(*entry.span("gap")), ' "'),
        *(Edit(Span(offset, offset), "\\") for offset in escapes),
        Edit(Span(end, end), '"'),
    ]


def _read(document: Document, excerpt: Excerpt) -> Header | None:
    header = BUN_YAML.read(document.yaml, excerpt)
    return header if isinstance(header, Header) else None
