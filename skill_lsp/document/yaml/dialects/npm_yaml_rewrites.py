"""Rewrites what npm's `yaml` accepts at the place where libyaml stops.

Going by libyaml's error, and not by a pattern alone, leaves the text of block and quoted values as it is.
"""

import re

from skill_lsp.document.yaml.quoting import quoted
from skill_lsp.document.yaml.tree import Node, ParseError, parse
from skill_lsp.text.edits import Edit, Span
from skill_lsp.text.lines import line_around

# Up to the end of its line, which is as far as an unquoted value in brackets usually goes.
_PLAIN_IN_BRACKETS = r"(?:[^\s:,\[\]{}]|:(?![\s,\[\]{}]|\Z)|[ \t]++(?=[^\s#:,\[\]{}]))++"


def edits_at(text: str, error: ParseError) -> list[Edit]:
    """A guess, which counts only if libyaml then gets further."""
    if "flow" in error.context or error.problem == "found unexpected ':'":
        return _in_brackets(text, error)
    if error.context == "while scanning a tag" and text.startswith(("]", "}"), error.offset):
        return _insertion(error.offset, " ")
    if error.problem == "found unexpected end of stream":
        return _closing_quote(text, error)
    if not re.compile(r":(?!\S)").match(text, error.offset):
        return []
    if error.problem == "could not find expected ':'":
        return _colon_below_key(text, error)
    return _empty_key(text, error)


def _insertion(offset: int, text: str) -> list[Edit]:
    return [Edit(Span(offset, offset), text)]


def _column(text: str, offset: int) -> int:
    return offset - line_around(text, offset).start


def _closing_quote(text: str, error: ParseError) -> list[Edit]:
    """A quote that ends the text closes a value, even if it is escaped."""
    quote = text[error.context_offset]
    is_escaped = text.endswith(quote) and len(text) > error.context_offset + 1
    return _insertion(len(text), quote) if is_escaped else []


def _colon_below_key(text: str, error: ParseError) -> list[Edit]:
    """A key's colon may be on a later line, if it is indented."""
    key, colon = error.context_offset, error.offset
    surplus = _column(text, colon) - _column(text, key)
    if surplus <= 0 or text[colon - surplus : colon].strip(" "):
        return []
    return [*_insertion(key, "? "), Edit(Span(colon - surplus, colon), "")]


def _empty_key(text: str, error: ParseError) -> list[Edit]:
    """A colon with no key starts a pair, whose key is null, in the nearest map that is not deeper than it."""
    colon = error.offset
    if error.context == "while parsing a block mapping" and error.context_offset == colon:
        return _insertion(colon, "~")
    before = parse(text[:colon])
    if isinstance(before, ParseError):
        return []
    pairs = _last_pairs(before)
    line_start = line_around(text, colon).start
    if not text[line_start:colon].strip(" "):
        indents = [_column(text, key.start) for key, _ in pairs]
        fitting = [indent for indent in indents if indent <= colon - line_start]
        return [Edit(Span(line_start, colon), " " * fitting[-1] + "~")] if fitting else []
    if not pairs:
        return []
    # So does a colon after brackets that start on their key's line, as in `key: [a]: b`.
    key, value = pairs[-1]
    if value.style == "flow" and not value.is_alias and "\n" not in text[key.start : value.start]:
        return [Edit(Span(value.end, colon), "\n" + " " * _column(text, key.start) + "~")]
    return []


def _last_pairs(node: Node) -> list[tuple[Node, Node]]:
    """The last pair of each block map that is open at the end of the text, outermost first."""
    pairs = []
    while node.children and not node.style and not node.is_alias:
        if node.kind == "map":
            pairs.append((node.children[-2], node.children[-1]))
        node = node.children[-1]
    return pairs


def _in_brackets(text: str, error: ParseError) -> list[Edit]:
    start = error.context_offset
    if error.problem == "did not find expected ',' or '}'" and text.startswith(":", error.offset):
        # A key may go over several lines, which libyaml allows only after a `?`.
        return _insertion(max(text.rfind(mark, start, error.offset) for mark in "{,") + 1, " ? ")
    is_at_colon = error.problem == "found unexpected ':'"
    if is_at_colon and text.startswith((",", "]", "}"), error.offset + 1):
        return _insertion(error.offset + 1, " ")
    is_at_start = error.problem == "did not find expected node content" and text.startswith((":", "?"), start)
    if not is_at_colon and not is_at_start:
        return []
    plain = re.compile(_PLAIN_IN_BRACKETS).match(text, start)
    if plain is None:
        return [Edit(Span(start, start + 1), "~: ")]
    # Alone, a `?` starts a key.
    return [] if plain[0].split()[0] == "?" else [Edit(Span(*plain.span()), quoted(plain[0]))]
