"""Rewrites what js-yaml accepts and libyaml refuses into what both accept."""

import re
from collections.abc import Iterator

from skill_lsp.text.edits import Edit, Span
from skill_lsp.text.lines import rest_of_line

_VALUE_START = r"(?m)^[ \t]*+(?:-[ \t]+)*+(?:[^\s#:\[{][^:\n]*:[ \t]+)?"
# The start of a list's item or a map's pair.
_ENTRY = r"""-(?:\s|$)|(?:(?:"[^"\n]*"|'[^'\n]*'|\[[^\]\n]*\]) *|[^\s"'\[{#][^#\n]*?):(?:\s|$)"""
# An unclosed quote takes the rest of the line, so that it is not tried again from a later one.
_QUOTED = r""""(?:[^"\\]|\\.)*+"?|'(?:[^']|'')*+'?"""


def edits_for(text: str, version: int) -> list[Edit]:
    edits = [
        *_tabs(text, may_precede_entries=version == 3),
        *_anchor_names(text),
        *_surrogate_escapes(text),
        *_flow_punctuation(text, allows_empty_items=version == 3),
    ]
    return [*edits, *_keys_after_values(text)] if version == 3 else edits


def _tabs(text: str, *, may_precede_entries: bool) -> Iterator[Edit]:
    """Only spaces count as indentation, and tabs after them are skipped like any other blank."""
    # The depth of the key above, if its value is still to come.
    open_depth: int | None = -1
    for line in re.finditer(r"(?m)^( *)(\t[ \t]*)?((?:-[ \t]+)*)(.*)", text):
        spaces, tabs, dashes, rest = line.groups()
        content = (dashes + rest).strip()
        is_entry = re.match(_ENTRY, content) is not None
        if tabs and (may_precede_entries or not is_entry):
            # A new collection is as deep as its first entry's column, tabs included.
            opens = is_entry and open_depth is not None and len(spaces) + (content[0] == "-") > open_depth
            yield Edit(Span(*line.span(2)), " " * len(tabs) if opens else "")
        if "\t" in dashes and (may_precede_entries or not re.match(_ENTRY, rest)):
            yield Edit(Span(*line.span(3)), dashes.replace("\t", " "))
        if content and content[0] != "#":
            open_depth = len(spaces + dashes) if re.search(r":(?:[ \t]++#|$)", content) else None


def _anchor_names(text: str) -> Iterator[Edit]:
    """An anchor's name may hold almost any punctuation."""
    for match in re.finditer(_VALUE_START + r"[&*]([^ \t\r\n,\[\]{}\\]+)", text):
        name = re.sub(r"(?a)[^\w-]", lambda odd: f"_{ord(odd[0])}", match[1])
        if name != match[1]:
            yield Edit(Span(*match.span(1)), name)


def _surrogate_escapes(text: str) -> Iterator[Edit]:
    """Escapes spell UTF-16 units, as in JSON."""
    for match in re.finditer(r"\\\\|((?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+)", text):
        if match[1]:
            units = bytes.fromhex(match[1].replace("\\u", ""))
            yield Edit(Span(*match.span()), units.decode("utf-16-be", errors="replace"))


def _flow_punctuation(text: str, *, allows_empty_items: bool) -> Iterator[Edit]:
    """In brackets, a colon may start a word or end an item."""
    marks = re.compile(_QUOTED + r"|(:(?=[,\]}]))|(?<=[\[{, ])(:(?=\S))|(?<=[\[{,]) *(,)")
    for value in re.finditer(_VALUE_START + r"([\[{].*)", text):
        for mark in marks.finditer(text, *value.span(1)):
            if mark[1] or mark[2]:
                yield Edit(Span(*mark.span()), ": " if mark[1] else "_:")
            elif mark[3] and allows_empty_items:
                yield Edit(Span(*mark.span()), "~,")


def _keys_after_values(text: str) -> Iterator[Edit]:
    """Another key may follow a quoted or bracketed value on its line, as in `a: "b" c: d`."""
    tokens = re.compile(_QUOTED + r"|[\[\]{}]")
    for lead in re.finditer(r"""(?m)^( *)[\w-]+ *:[ \t]+(?=["'\[{]|\? )""", text):
        end, line_end = rest_of_line(text, lead.end())
        depth = 0
        for token in tokens.finditer(text, end, end if text[end] == "?" else line_end):
            depth += (token[0] in "[{") - (token[0] in "]}")
            end = token.end()
            if not depth:
                break
        rest = text[end:line_end].lstrip(" \t")
        if not depth and not rest.startswith((",", "- ")) and re.match(r"\? |" + _ENTRY, rest):
            yield Edit(Span(end, line_end - len(rest)), "\n" + lead[1])
