"""Builds a located tree from JSON in one pass, and reads on past each mistake whose meaning is clear."""

import json
import re

from skill_lsp.document.json.mistakes import Mistake
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Edit, Span, apply_edits
from skill_lsp.text.limits import MAX_JSON_DEPTH, MAX_JSON_MISTAKES
from skill_lsp.text.lines import BOM, rest_of_line
from skill_lsp.text.records import NamedTuple

# No alternative backtracks, and parsing stops at a string or comment that is not closed, so time is linear.
_TOKEN = re.compile(
    r"""[ \t\r\n]*+(?:
      (?P<string> "[^"\\\x00-\x1f]*+" )
    | (?P<punctuation> [][{},:] )
    | (?P<odd_string> "(?:[^"\\\r\n]++|\\[^\r\n])*+" | '(?:[^'\\\r\n]++|\\[^\r\n])*+'
        | [“”„](?:[^“”"\\\r\n]++|\\[^\r\n])*+[“”"] | ‘(?:[^’\\\r\n]++|\\[^\r\n])*+’ )
    | (?P<comment> (?://|\#)[^\r\n]*+ | /\*(?:[^*]++|\*(?!/))*+\*/ )
    | (?P<special_space> [\s\u200b\ufeff] )
    | (?P<unclosed> ["'“”„‘] | /\* )
    | (?P<word> (?:[^][{},:"\s\u200b\ufeff/\#]++|/(?![/*]))++ )
    | (?P<end> \Z )
    )""",
    re.VERBOSE,
)
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?")
_MEANT_LITERALS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_ESCAPE_OR_CONTROL = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt\'])?|[\x00-\x1f"]')
_VALUE_STARTS = ("string", "odd_string", "word", "{", "[")


class Found(NamedTuple):
    mistake: Mistake
    span: Span
    # What puts it right, if that is certain.
    edits: tuple[Edit, ...] = ()


class Parsed(NamedTuple):
    # None if a mistake stopped the parser. That one is then the last.
    root: Node | None
    mistakes: list[Found]


class _Stop(Exception):
    def __init__(self, mistake: Mistake, span: Span) -> None:
        self.found = Found(mistake, span)


def parse(text: str) -> Parsed:
    parser = _Parser(text)
    try:
        return Parsed(parser.document(), sorted(parser.mistakes, key=lambda found: found.span))
    except _Stop as stop:
        return Parsed(None, [*sorted(parser.mistakes, key=lambda found: found.span), stop.found])


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self.mistakes: list[Found] = []
        self._mistakes_left = MAX_JSON_MISTAKES
        # The current token: the name of its group in `_TOKEN`, or else the punctuation itself.
        self._kind = ""
        self._span = self._previous = Span(0, 0)

    def document(self) -> Node:
        if "\0" in self._text[:4]:
            raise _Stop(Mistake.UTF_16, Span(0, 0))
        if self._text.startswith(BOM):
            self._span = Span(0, 1)
            self._note(Mistake.BYTE_ORDER_MARK, Span(0, 0), Edit(self._span, ""))
        self._advance()
        if self._kind == "end":
            self._note(Mistake.EMPTY, Span(0, 0))
            return Node("map", 0, 0, style="flow")
        root = self._value(0)
        if self._kind != "end":
            raise _Stop(Mistake.EXTRA_TEXT, self._span)
        return root

    def _note(self, mistake: Mistake, span: Span, *edits: Edit) -> None:
        # Where comments and trailing commas are allowed, any number of them is.
        if mistake not in (Mistake.COMMENT, Mistake.TRAILING_COMMA):
            self._mistakes_left -= 1
            if self._mistakes_left < 0:
                raise _Stop(mistake, span)
        self.mistakes.append(Found(mistake, span, edits))

    def _advance(self) -> None:
        """Go to the next token that is neither space nor a comment."""
        self._previous = span = self._span
        while True:
            token = _TOKEN.match(self._text, span.end)
            assert token is not None and token.lastgroup is not None
            kind = token.lastgroup
            span = Span(*token.span(kind))
            if kind == "comment":
                mistake = Mistake.HASH_COMMENT if token[kind][0] == "#" else Mistake.COMMENT
                self._note(mistake, span, _comment_removal(token))
            elif kind == "special_space":
                self._note(Mistake.SPECIAL_SPACE, span, Edit(span, " "))
            else:
                break
        if kind in ("word", "unclosed"):
            self._refuse_stray_text(token[kind], span, is_unclosed=kind == "unclosed")
        self._kind, self._span = token[kind] if kind == "punctuation" else kind, span

    def _refuse_stray_text(self, written: str, span: Span, *, is_unclosed: bool) -> None:
        """Name the likeliest cause of text that no place in JSON could take."""
        if self._kind in ("string", "odd_string") and span.start == self._previous.end:
            raise self._bad_end(self._previous, Mistake.INNER_QUOTE, Span(span.start - 1, span.start))
        if written == "/*":
            raise _Stop(Mistake.UNCLOSED_COMMENT, span)
        if is_unclosed:
            line = rest_of_line(self._text, span.start)
            raise self._bad_end(line, Mistake.UNCLOSED_STRING, line)
        if written.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise _Stop(Mistake.MERGE_CONFLICT, span)
        if written.startswith("```"):
            raise _Stop(Mistake.CODE_FENCE, span)

    def _bad_end(self, string: Span, mistake: Mistake, span: Span) -> _Stop:
        """A string that ends in the wrong place was most likely meant to end at a curly quote in it."""
        curly = re.compile(r"[“”](?=[ \t]*+(?:[]:,}]|$))").search(self._text, string.start + 1, string.end)
        return _Stop(Mistake.CURLY_QUOTES, Span(*curly.span())) if curly else _Stop(mistake, span)

    def _value(self, depth: int) -> Node:
        if self._kind in ("{", "["):
            node = self._collection(depth + 1)
        elif self._kind == "word":
            node = self._literal()
        elif self._kind in ("string", "odd_string"):
            node = self._string()
        else:
            raise _Stop(Mistake.MISPLACED_COLON if self._kind == ":" else Mistake.MISSING_VALUE, self._span)
        self._advance()
        return node

    def _collection(self, depth: int) -> Node:
        """Leaves the closing bracket as the current token."""
        opening, is_map = self._span, self._kind == "{"
        if depth > MAX_JSON_DEPTH:
            raise _Stop(Mistake.TOO_DEEP, opening)
        node = Node("map" if is_map else "list", opening.start, 0, style="flow")
        self._advance()
        while self._kind not in ("}", "]", "end"):
            if self._kind == ",":
                raise _Stop(Mistake.EXTRA_COMMA, self._span)
            if is_map:
                node.children.append(self._key())
            node.children.append(self._value(depth))
            self._separator(is_map)
        if self._kind == "end":
            raise _Stop(Mistake.UNCLOSED_BRACKET, opening)
        if self._kind != ("}" if is_map else "]"):
            raise _Stop(Mistake.WRONG_BRACKET, self._span)
        node.end = self._span.end
        return node

    def _separator(self, is_in_map: bool) -> None:
        if self._kind == ",":
            self._advance()
            if self._kind in ("}", "]"):
                self._note(Mistake.TRAILING_COMMA, self._previous, Edit(self._previous, ""))
        elif self._kind == ":":
            raise _Stop(Mistake.MISPLACED_COLON, self._span)
        elif self._kind in _VALUE_STARTS:
            end = self._previous.end
            # In a list, `"a""b"` may be one string with doubled quotes, and `1 000` one number.
            is_certain = is_in_map or self._kind in ("{", "[") or self._text[end] in "\r\n"
            is_certain |= self._kind != "word" and end < self._span.start
            edits = [Edit(Span(end, end), ",")] if is_certain else []
            self._note(Mistake.MISSING_COMMA, self._span, *edits)

    def _key(self) -> Node:
        """Reads the colon too."""
        span, is_bare = self._span, self._kind == "word"
        if not is_bare and self._kind not in ("string", "odd_string"):
            raise _Stop(Mistake.MISSING_KEY, span)
        key = Node("scalar", *span, span.of(self._text), '"') if is_bare else self._string()
        self._advance()
        if self._kind != ":":
            raise _Stop(Mistake.UNQUOTED_TEXT if is_bare else Mistake.MISSING_COLON, span)
        if is_bare:
            is_name = re.fullmatch(r"[\w$@./-]+", key.text)
            self._note(Mistake.UNQUOTED_KEY, span, *([Edit(span, f'"{key.text}"')] if is_name else []))
        self._advance()
        return key

    def _literal(self) -> Node:
        span = self._span
        written = span.of(self._text)
        if _LITERAL.fullmatch(written):
            return Node("scalar", *span, written)
        if meant := _MEANT_LITERALS.get(written.lower()):
            # A bare `none` may just as well be text.
            edits = [] if written == "none" else [Edit(span, meant)]
            self._note(Mistake.MISSPELT_LITERAL, span, *edits)
            return Node("scalar", *span, meant)
        if written == "NaN":
            raise _Stop(Mistake.NAN, span)
        if written.lstrip("+-") == "Infinity":
            raise _Stop(Mistake.INFINITY, span)
        is_numeric = re.match(r"[-+]?\.?[0-9]", written)
        raise _Stop(Mistake.BAD_NUMBER if is_numeric else Mistake.UNQUOTED_TEXT, span)

    def _string(self) -> Node:
        start, end = span = self._span
        if self._kind == "string":
            return Node("scalar", start, end, self._text[start + 1 : end - 1], '"')
        quote = self._text[start]
        requoting: list[Edit] = []
        repairs: dict[Mistake, list[Edit]] = {}
        has_letter_escape = False
        for found in _ESCAPE_OR_CONTROL.finditer(self._text, start + 1, end - 1):
            place, written = Span(*found.span()), found[0]
            if written == '"':
                requoting.append(Edit(place, '\\"'))
            elif written == "\\'":
                edits = requoting if quote == "'" else repairs.setdefault(Mistake.ESCAPED_APOSTROPHE, [])
                edits.append(Edit(place, "'"))
            elif written == "\\":
                repairs.setdefault(Mistake.BAD_ESCAPE, []).append(Edit(place, "\\\\"))
            elif len(written) == 1:
                escape = json.dumps(written)[1:-1]
                repairs.setdefault(Mistake.CONTROL_CHARACTER, []).append(Edit(place, escape))
            else:
                has_letter_escape |= written[1].isalpha()
        if quote != '"':
            requoting += [Edit(Span(start, start + 1), '"'), Edit(Span(end - 1, end), '"')]
            self._note(Mistake.SINGLE_QUOTES if quote == "'" else Mistake.CURLY_QUOTES, span, *requoting)
        for mistake, edits in repairs.items():
            # In `C:\Users\new`, the `\n` may not be meant as an escape either.
            is_certain = mistake is not Mistake.BAD_ESCAPE or not has_letter_escape
            self._note(mistake, edits[0].span, *(edits if is_certain else []))
        every_edit = (edit for edits in (requoting, *repairs.values()) for edit in edits)
        repaired = apply_edits(span.of(self._text), (Edit(at.moved(-start), new) for at, new in every_edit))
        return Node("scalar", start, end, json.loads(repaired), '"')


def _comment_removal(token: re.Match[str]) -> Edit:
    """A comment that ends its line goes with the white space before it, so that no blank line is left."""
    start, end = token.span("comment")
    ends_line = token.string[end : end + 1] in ("", "\r", "\n")
    return Edit(Span(token.start() if ends_line else start, end), "")
