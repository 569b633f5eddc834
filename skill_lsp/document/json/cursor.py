"""Where a cursor is in JSON that may be half typed."""

import re

from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# A string that is not closed ends with its line.
_TOKEN = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"?|[{}\[\]:,]|//.*|[^\s{}\[\]:,"\ufeff]+')


class JsonCursor(NamedTuple):
    # Of the value; or at a key, of the map that holds it.
    path: tuple[str | int, ...]
    is_key: bool
    # The string, with its quotes, or the bare word at the cursor. Empty between tokens.
    span: Span
    # The other keys of the map that the cursor is in.
    other_keys: frozenset[str]


class _OpenContainer:
    """A map or a list whose end has not been reached."""

    def __init__(self, is_map: bool) -> None:
        self.is_map = is_map
        self.step: str | int = "" if is_map else 0
        self.wants_value = not is_map
        self.keys: dict[int, str] = {}


def cursor_at(text: str, offset: int) -> JsonCursor | None:
    """None outside the outermost brackets, and in a comment."""
    stack: list[_OpenContainer] = []
    found: tuple[JsonCursor, _OpenContainer] | None = None
    depth = 0
    for match in _TOKEN.finditer(text):
        token, span = match[0], Span(*match.span())
        is_word = token[0] not in "{}[]:,"
        if found is None and (span.start >= offset or (is_word and span.end >= offset)):
            is_on_word = is_word and span.start <= offset
            if not stack or (is_on_word and token.startswith("//")):
                return None
            found = _cursor(stack, span if is_on_word else Span(offset, offset)), stack[-1]
            depth = len(stack)
        _advance(stack, token, span)
        if len(stack) < depth:
            break
    if found is None and not stack:
        return None
    cursor, holder = found or (_cursor(stack, Span(offset, offset)), stack[-1])
    is_typed = cursor.is_key and cursor.span.end > cursor.span.start
    others = (key for start, key in holder.keys.items() if not (is_typed and start == cursor.span.start))
    return cursor._replace(other_keys=frozenset(others))


def _cursor(stack: list[_OpenContainer], span: Span) -> JsonCursor:
    is_key = not stack[-1].wants_value
    path = tuple(one.step for one in (stack[:-1] if is_key else stack))
    return JsonCursor(path, is_key, span, frozenset())


def _advance(stack: list[_OpenContainer], token: str, span: Span) -> None:
    top = stack[-1] if stack else None
    if token in "{[":
        stack.append(_OpenContainer(is_map=token == "{"))
    elif top is None or token.startswith("//"):
        return
    elif token in "}]":
        stack.pop()
        if stack and stack[-1].is_map:
            stack[-1].wants_value = False
    elif isinstance(top.step, int):
        top.step += token == ","
    elif token in ":," or top.wants_value:
        top.wants_value = token == ":"
    else:
        top.step = top.keys[span.start] = token.strip('"')
