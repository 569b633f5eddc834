"""One JSON text, parsed at most once however many agents read it, and however strictly."""

import json
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.scalars import CORE, plain_value
from skill_lsp.text.edits import Excerpt
from skill_lsp.text.faults import FILE_START, Fault
from skill_lsp.text.limits import MAX_JSON_DEPTH, MAX_JSON_LENGTH
from skill_lsp.text.records import NamedTuple

if TYPE_CHECKING:
    from skill_lsp.document.json.parser import Parsed

# The mistakes that a program's parser lets pass. A file with nothing in it then counts as `{}`.
JsonDialect = frozenset[Mistake]
STRICT: JsonDialect = frozenset()
WITH_COMMENTS: JsonDialect = frozenset(
    {Mistake.COMMENT, Mistake.TRAILING_COMMA, Mistake.BYTE_ORDER_MARK, Mistake.EMPTY}
)


class _Valid(NamedTuple):
    value: Any


class JsonReader:
    """Valid JSON goes through `json.loads` alone, until someone asks where a part of it is."""

    def __init__(self, text: str) -> None:
        self._text = text

    def faults(self, dialect: JsonDialect) -> list[Fault]:
        """Why a parser of this dialect refuses the text. They have fixes only if those make it valid."""
        if self._valid:
            return []
        found = [one for one in self._parsed.mistakes if one.mistake not in dialect]
        can_fix = all(one.edits for one in found)
        return [mistake.at(span, edits if can_fix else ()) for mistake, span, edits in found]

    @cached_property
    def value(self) -> Any:
        """As dicts, lists and scalars, shared and so never changed. With faults, it is what was meant."""
        if self._valid:
            return self._valid.value
        root = self._parsed.root
        return None if root is None else plain_value(root, CORE)

    @cached_property
    def header(self) -> Header | None:
        """The located tree, whose scalars `CORE` types. None if a mistake leaves the meaning unclear."""
        root = self._parsed.root
        return None if root is None else Header(Excerpt(self._text), root, is_json=True)

    @cached_property
    def _valid(self) -> _Valid | None:
        text = self._text
        if len(text) > MAX_JSON_LENGTH:
            return None
        try:
            value = _DECODER.decode(text)
        except (ValueError, RecursionError):
            return None
        may_be_too_deep = text.count("{") + text.count("[") > MAX_JSON_DEPTH
        return None if may_be_too_deep and _depth(text) > MAX_JSON_DEPTH else _Valid(value)

    @cached_property
    def _parsed(self) -> "Parsed":
        from skill_lsp.document.json.parser import Found, Parsed, parse

        if len(self._text) > MAX_JSON_LENGTH:
            return Parsed(None, [Found(Mistake.TOO_LONG, FILE_START)])
        return parse(self._text)


def json_in(document: Document) -> JsonReader:
    return document.derived(_new_reader)


def _new_reader(document: Document) -> JsonReader:
    return JsonReader(document.text)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


# Python's parser takes `NaN` and `Infinity`, which are not JSON.
_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)
_BRACES_AS_BRACKETS = bytes.maketrans(b"{}", b"[]")
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


def _depth(valid_json: str) -> int:
    """Counted in the text, as that is quicker than walking the value, and only until it passes the limit."""
    data = valid_json.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    structure = data.translate(_BRACES_AS_BRACKETS, _ALL_BUT_STRUCTURE).replace(b'""', b"")
    brackets = b"".join(structure.split(b'"')[::2])
    depth = 0
    while brackets and depth <= MAX_JSON_DEPTH:
        # Each pass removes the innermost collections.
        brackets, depth = brackets.replace(b"[]", b""), depth + 1
    return depth
