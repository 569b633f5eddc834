"""Edits that add, move or remove one `key: value` of block YAML, and leave the rest as it is written.

There is none for JSON, or for a key that shares its line with another.
"""

import re

from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.quoting import quoted
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.lines import line_around
from skill_lsp.text.wording import code

_MAX_INDENT = 200


def entry_at(text: str, offset: int) -> Span:
    """A line of YAML or of a script, with the lines that are indented below it."""
    line = line_around(text, offset)
    indent = offset - line.start
    rest = re.compile(rf"(?:\s*?\n {{{indent}}}(?: |- )[^\r\n]*)*").match(text, line.end)
    return Span(line.start, rest.end() if rest else line.end)


def fix_of(title: str, *edits: Edit | None) -> Fix | None:
    """None unless all of the edits could be made."""
    possible = tuple(edit for edit in edits if edit)
    return Fix(title, possible) if len(possible) == len(edits) else None


def removing(header: Header, key: Node) -> Fix | None:
    return fix_of(f"Remove {code(key.text)}", removal(header, key))


def removal(header: Header, key: Node) -> Edit | None:
    text, entry = header.excerpt.text, _entry_of(header, key)
    if entry is None:
        return None
    if text[entry.start : key.start].strip() or not entry.start:
        # The next key takes its place, after a list item's dash or at the top.
        following = re.compile(rf"\s*?\n {{{key.start - entry.start}}}(?=\S)").match(text, entry.end)
        return following and Edit(header.excerpt.locate(key.start, following.end()), "")
    return Edit(header.excerpt.locate(entry.start - len(_newline(header)), entry.end), "")


def lines_of(header: Header, key: Node) -> list[str]:
    """The entry without its indentation."""
    entry = _entry_of(header, key)
    if entry is None:
        return []
    return [line[key.start - entry.start :] for line in re.split(r"\r?\n", entry.of(header.excerpt.text))]


def insertion(header: Header, neighbour: Node, lines: list[str]) -> Edit | None:
    """Puts the lines below the entry of the key `neighbour`, in the same map."""
    entry = _entry_of(header, neighbour)
    if entry is None or not lines:
        return None
    end = header.excerpt.locate(entry.start, entry.end).end
    return Edit(Span(end, end), "".join(_line_start(header, neighbour, entry) + line for line in lines))


def replacement(header: Header, key: Node, lines: list[str]) -> Edit | None:
    entry = _entry_of(header, key)
    if entry is None or not lines:
        return None
    return Edit(header.excerpt.locate(key.start, entry.end), _line_start(header, key, entry).join(lines))


def lines_of_list(name: str, items: list[str]) -> list[str]:
    return [f"{name}:", *(f"  - {_as_item(item)}" for item in items)]


def addition_to_list(header: Header, name: str, items: list[str]) -> Edit | None:
    """Adds to a top-level field that is a list, or text with commas or spaces between its items."""
    if name not in header.entries:
        keys = header.root.children[::2]
        return insertion(header, keys[-1], lines_of_list(name, items)) if keys else None
    key, value = header.entries[name]
    if not value.children and (value.kind == "list" or not value.text.strip()):
        return replacement(header, key, lines_of_list(name, items))
    if value.is_alias or value.kind == "map":
        return None
    if value.kind == "scalar":
        has_spaces_only = re.search(r"[\w)] +[A-Za-z_]+(?:\(| |\Z)", re.sub(r"\([^)]*\)", "()", value.text))
        separator = " " if has_spaces_only and "," not in value.text else ", "
        text = separator.join([re.sub(r"\s*\n\s*", " ", value.text.strip()), *items])
        return Edit(header.span(value), _as_item(text))
    last = value.children[-1]
    end = header.span(last).end
    if value.style == "flow":
        return Edit(Span(end, end), "".join(f", {quoted(item)}" for item in items))
    line = line_around(header.excerpt.text, value.start)
    dash = _newline(header) + " " * (value.start - line.start) + "- "
    end = header.excerpt.locate(last.start, line_around(header.excerpt.text, last.end).end).end
    return Edit(Span(end, end), "".join(dash + _as_item(item) for item in items))


def _as_item(text: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z][^\t\"'\\]*", text) and not re.search(r": | #|:\Z", text)
    return text if is_plain else quoted(text)


def _entry_of(header: Header, key: Node) -> Span | None:
    text = header.excerpt.text
    starts_line = re.search(r"(?:\A|\n)[ -]*\Z", text[max(key.start - _MAX_INDENT, 0) : key.start])
    return entry_at(text, key.start) if starts_line and not header.is_json else None


def _line_start(header: Header, key: Node, entry: Span) -> str:
    return _newline(header) + " " * (key.start - entry.start)


def _newline(header: Header) -> str:
    return "\r\n" if "\r" in header.excerpt.text else "\n"
