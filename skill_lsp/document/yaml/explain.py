"""Works out from libyaml's error what the author got wrong, and how to fix it."""

import re

from skill_lsp.document.yaml import tree as yaml_tree
from skill_lsp.document.yaml.quoting import quoted
from skill_lsp.document.yaml.tree import ParseError
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.limits import MAX_YAML_LENGTH
from skill_lsp.text.lines import line_around
from skill_lsp.text.lists import split_items
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code

_LINES_TO_LOOK_BACK = 200
_QUOTE = "Quote the value."
# A line up to its value: `key: `, `- key: ` or `- `.
_LEAD = re.compile(
    r"(?P<indent> *(?:- +)*)(?:(?P<key>[\w.$/-]+|\"[^\"\n]*\"|'[^'\n]*') *:(?:[ \t]+|$)|(?<=- ))"
)
_INDENTED_KEY = r"( +)([a-z][\w-]*):(?=\s|$)"
_USUAL_KEYS = ("name", "description", "license", "compatibility", "metadata")


class _Value(NamedTuple):
    """The text after a key or a dash, over all its lines."""

    span: Span
    text: str


def explain(text: str, error: ParseError) -> Fault:
    # An error that libyaml notices only later began where its context began.
    began_earlier = any(word in error.context for word in ("simple key", "quoted scalar", "flow"))
    at = error.context_offset if began_earlier else error.offset
    line = line_around(text, min(at, len(text.rstrip())))
    return (
        _bad_character(text, error)
        or _bad_escape(text, error)
        or _bad_separator(text, line, error)
        or _overindented_key(text, line, error)
        or _bad_value(text, line, at, error)
        or _bad_layout(text, line, error)
    )


def _bad_character(text: str, error: ParseError) -> Fault | None:
    span = Span(error.offset, error.offset + 1)
    if "control characters" in error.problem:
        cause = f"The control character U+{ord(text[error.offset]):04X} is invalid YAML"
        return FaultKind.INVALID_YAML.at(
            span, cause, "Remove it.", fix=Fix.replacing(span, "", "Remove the character")
        )
    if error.problem == yaml_tree.SECOND_DOCUMENT:
        cause = "`...` or `---` starts a second YAML document in the frontmatter"
        line = line_around(text, error.offset)
        is_alone = line.of(text).strip() in ("...", "---")
        fix = Fix.replacing(line, "", "Remove the marker") if is_alone else None
        return FaultKind.INVALID_YAML.at(line, cause, "Remove the marker.", fix=fix)
    line = line_around(text, error.offset)
    if span.of(text) != "\t" or text[line.start : error.offset].strip(" \t-"):
        return None
    edits = tuple(
        Edit(Span(*indent.span()), indent[0].replace("\t", "  "))
        for indent in re.finditer(r"(?m)^[ -]*\t[ \t]*", text)
        if indent.start() == line.start or indent[0].startswith("\t")
    )
    fix = Fix("Indent with spaces", edits, safe=True)
    return FaultKind.INVALID_YAML.at(
        span, "A tab in the indentation is invalid YAML", "Indent with spaces.", fix=fix
    )


def _bad_escape(text: str, error: ParseError) -> Fault | None:
    if "escape" not in error.problem and "hexdecimal" not in error.problem:
        return None
    start = text.rfind("\\", 0, error.offset + 1)
    span = Span(start, start + 2)
    cause = f"{code(span.of(text))} is not an escape that YAML allows in double quotes"
    if span.of(text) == "\\'":
        return FaultKind.INVALID_YAML.at(
            span, cause, "Remove the backslash.", fix=Fix.replacing(span, "'", "Remove the backslash")
        )
    if pair := re.compile(r"(?i)\\u(d[89ab][\da-f]{2})\\u(d[c-f][\da-f]{2})").match(text, start):
        character = bytes.fromhex(pair[1] + pair[2]).decode("utf-16-be")
        fix = Fix.changing(Span(*pair.span()), character, safe=True)
        return FaultKind.INVALID_YAML.at(
            span, "A character escaped in two halves is invalid YAML", "Write it as it is.", fix=fix
        )
    # One backslash that was meant literally suggests that `\n` or `\t` beside it were too.
    value = re.compile(r'"(?:[^"\\]|\\.)*"?', re.DOTALL).match(text, error.context_offset)
    safe = value is not None and not re.search(r"\\[0abtnvfreNLP_]", value[0])
    fix = Fix.replacing(Span(start, start + 1), "\\\\", "Double the backslash", safe=safe)
    return FaultKind.INVALID_YAML.at(span, cause, "Double the backslash, or use single quotes.", fix=fix)


def _bad_separator(text: str, line: Span, error: ParseError) -> Fault | None:
    """`key:value`, or a look-alike of the colon or the space."""
    if "mapping values" in error.problem and _LEAD.match(line.of(text)) and line.start:
        # On the first line of a map it reads as text, and the error shows only at the next key.
        line = line_around(text, len(text[: line.start].rstrip()))
    elif "simple key" not in error.context:
        return None
    match = re.compile(r" *[\w-]+(:[\xa0\u3000]|： *| *= *|:(?![\s/]))").match(text, *line)
    if match is None or match.end() == line.end or _LEAD.match(line.of(text)):
        return None
    span, written = Span(*match.span(1)), match[1]
    if written == ":":
        cause = "A colon with no space after it does not end a YAML key"
    elif written[0] == ":":
        cause = f"The space after the colon is U+{ord(written[1]):04X}, which YAML does not take for a space"
    else:
        cause = f"{code(written.strip())} does not end a YAML key"
    fix = Fix.replacing(span, ": ", "Write `: ` after the key", safe="=" not in written)
    return FaultKind.INVALID_YAML.at(span, cause, "Write a colon and a plain space.", fix=fix)


def _overindented_key(text: str, line: Span, error: ParseError) -> Fault | None:
    match = re.compile(_INDENTED_KEY).match(text, line.start, line.end)
    if match is None or error.offset not in (match.start(2), match.end(2)):
        return None
    value = _value_at(text, line_around(text, max(line.start - 1, 0)))
    if value is not None and " " in line_around(text, value.span.start).of(text).partition(": ")[2].strip():
        is_prose = value.text[0] not in "\"'[{" and not value.text.split("\n")[0].rstrip().endswith(".")
        if is_prose and not _is_field(line.of(text)):
            return None
    above = line_around(text, value.span.start if value else max(line.start - 1, 0)).of(text)
    indent = " " * (len(above) - len(above.lstrip(" -")))
    fix = Fix.replacing(Span(*match.span(1)), indent, "Line the key up") if indent != match[1] else None
    cause = f"{code(match[2])} is not lined up with the keys beside it, which is invalid YAML"
    return FaultKind.INVALID_YAML.at(Span(*match.span(2)), cause, "Indent it as they are.", fix=fix)


def _is_field(line: str) -> bool:
    """Whether an indented line below running text is more likely a field than the rest of that text."""
    match = re.match(_INDENTED_KEY, line)
    if match is None:
        return False
    key, rest = match[2], line[match.end() :].partition(" #")[0].strip()
    is_data = rest.startswith(("[", "{")) or re.fullmatch(r"\S*[^\s.,;]", rest) is not None
    return is_data or len(match[1]) == 1 or not (key.isalpha() and key.islower()) or key in _USUAL_KEYS


def _before_next_field(value: _Value) -> _Value:
    """The value without a field that is indented too far below it, which must stay outside the quotes."""
    field = next((line for line in re.finditer(r"\n(.*)", value.text) if _is_field(line[1])), None)
    written = value.text[: field.start()].rstrip() if field else value.text
    return _Value(Span(value.span.start, value.span.start + len(written)), written)


def _bad_value(text: str, line: Span, at: int, error: ParseError) -> Fault | None:
    value = None if "simple key" in error.context else _value_at(text, line)
    if value is None:
        return None
    first, start = value.text[0], value.span.start
    # Between a pair of quotes or braces, such a line belongs to the value.
    if first + value.text[-1] not in ('""', "''", "{}"):
        value = _before_next_field(value)
    if not start <= at <= value.span.end:
        return None
    if first in "\"'":
        return _bad_quotes(value)
    whole = value.span
    last_line = value.text.rfind("\n") + 1
    if comment := re.compile(r"(?<![ \t])[ \t]++#[ \t]++(?!\d)").search(value.text, last_line):
        whole = Span(start, start + comment.start())
    if first in "|>":
        return _bad_block_opener(value)
    # A line that starts like a comment or a list's item may have been meant as one.
    is_one_text = not re.search(r"\n[^\S\n]*+(?:#|- )", value.text)
    fix = Fix.replacing(whole, quoted(whole.of(text)), "Quote the value", safe=is_one_text)
    if first in "[{":
        return _bad_brackets(_Value(whole, whole.of(text)), fix)
    if first in "*&!@`%,]}" or re.match(r"[-?:](?:\s|$)", value.text):
        cause = f"An unquoted value that starts with {code(first)} is invalid YAML"
        return FaultKind.INVALID_YAML.at(
            whole, cause, _QUOTE, fix=fix._replace(safe=fix.safe and not re.match(r"&\w|- ", value.text))
        )
    if colon := re.search(r":(?:\s|$)", whole.of(text)):
        span = Span(start + colon.start(), start + colon.start() + 1)
        what = "`: ` in" if colon[0] in (": ", ":\t") else "A `:` that ends a line of"
        return FaultKind.INVALID_YAML.at(span, f"{what} an unquoted value is invalid YAML", _QUOTE, fix=fix)
    if hash_sign := re.search(r"(?<=\s)#", value.text):
        span = Span(start + hash_sign.start(), start + hash_sign.end())
        return FaultKind.INVALID_YAML.at(
            span, "` #` starts a comment in the middle of a value, which is invalid YAML", _QUOTE, fix=fix
        )
    return None


def _bad_block_opener(value: _Value) -> Fault | None:
    opener = re.match(r"[|>][-+\d]*[ \t]*", value.text)
    if opener is None or value.text[opener.end() : opener.end() + 1] in ("", "#", "\r", "\n"):
        return None
    meant = value.text[opener.end() :] if opener[0].endswith(" ") else value.text
    fix = Fix.replacing(value.span, quoted(meant), "Write it as a quoted value")
    cause = f"Text on the same line as `{value.text[0]}` is invalid YAML"
    span = Span(value.span.start, value.span.start + 1)
    return FaultKind.INVALID_YAML.at(
        span, cause, "Move it to an indented line below, or quote the value.", fix=fix
    )


def _bad_brackets(value: _Value, quoting: Fix) -> Fault:
    kind = "list" if value.text[0] == "[" else "map"
    cause = f"A value that starts with `{value.text[0]}` is read as a YAML {kind}, and this one is invalid"
    if re.match(r"\[[^\]]*\]\s*[^\s,\]]|\{\{|\{[^}]*\}\s*[^\s,}]", value.text):
        return FaultKind.INVALID_YAML.at(value.span, cause, _QUOTE, fix=quoting)
    if re.fullmatch(r"\[[^\n\"']*\]", value.text):
        items = ", ".join(quoted(item) for _, item in split_items(value.text[1:-1], "commas"))
        fix = Fix.replacing(value.span, f"[{items}]", "Quote each item")
        return FaultKind.INVALID_YAML.at(value.span, cause, "Quote each item, or the whole value.", fix=fix)
    return FaultKind.INVALID_YAML.at(
        value.span, cause, "Close it, or quote the whole value.", fix=quoting._replace(safe=False)
    )


def _bad_quotes(value: _Value) -> Fault:
    quote, span = value.text[0], value.span
    closing = re.match(r'"(?:[^"\\]|\\.)*"' if quote == '"' else r"'(?:[^']|'')*+'", value.text, re.DOTALL)
    if closing is None:
        fix = Fix.replacing(Span(span.end, span.end), quote, "Close the quote")
        return FaultKind.INVALID_YAML.at(
            span, f"The opening `{quote}` is never closed, which is invalid YAML", "Close it.", fix=fix
        )
    if value.text.endswith(quote):
        inner = value.text[1:-1]
        escaped = re.sub(r'\\.|"', lambda m: m[0] if m[0] != '"' else '\\"', inner)
        if quote == "'":
            escaped = re.sub(r"\\'|''?", "''", inner)
        # `"a" or "b"` may be two quotations, or a list, as well as one text with quotes inside.
        safe = quote == "'" and not re.search(r"\W'|'\W", inner)
        safe = safe or bool(re.match(r'"[^"]*[\s(]"\w', value.text))
        fix = Fix.replacing(span, quote + escaped + quote, "Escape the inner quotes", safe=safe)
        inner_quote = Span(span.start + closing.end() - 1, span.start + closing.end())
        remedy = 'Write it as `\\"`.' if quote == '"' else "Write it as `''`."
        return FaultKind.INVALID_YAML.at(
            inner_quote,
            f"A `{quote}` inside the quoted value ends it, which is invalid YAML",
            remedy,
            fix=fix,
        )
    fix = Fix.replacing(span, quoted(value.text), "Quote the whole value", safe="\n" not in value.text)
    rest = Span(span.start + closing.end(), span.end)
    return FaultKind.INVALID_YAML.at(
        rest, "Text after the closing quote is invalid YAML", "Quote the whole value.", fix=fix
    )


def _bad_layout(text: str, line: Span, error: ParseError) -> Fault:
    written = line.of(text)
    span = Span(line.end - len(written.lstrip()), line.end) if written.strip() else line
    above = line_around(text, max(line.start - 1, 0))
    first = line_around(text, len(text) - len(text.lstrip()))
    if first == above and not re.match(r"#|[^\s{-][^:]*:(?:\s|$)", first.of(text)):
        # The first line sets what the rest must be, so the error shows only on the next.
        cause = "A first line that is not an unindented `key: value` is invalid YAML"
        return FaultKind.INVALID_YAML.at(first, cause, "Fix it, or remove it.")
    if _LEAD.match(written) or not line.start:
        if "block" in error.context and line.start:
            cause = "This line is not lined up with the entries beside it, which is invalid YAML"
            return FaultKind.INVALID_YAML.at(span, cause, "Indent it as they are.")
        return FaultKind.INVALID_YAML.at(
            span, "This line is not a valid YAML `key: value`", "Quote its value, or remove it."
        )
    value = _value_at(text, above) if above.of(text).strip() else None
    if value is None and not above.of(text).rstrip().endswith(":"):
        remedy = "Write it as `key: value`, or move it below the closing `---`."
        return FaultKind.INVALID_YAML.at(span, "This line has no key, which is invalid YAML", remedy)
    top = line_around(text, value.span.start if value else above.start).of(text)
    depth = len(above.of(text)) - len(above.of(text).lstrip(" "))
    depth = max(depth, len(top) - len(top.lstrip(" -")) + 2)
    lines = re.compile(r"(?:(?![\w-]+:(?:\s|$))[^\s#].*\n?)+").match(text, line.start)
    fix = None
    if lines and depth * lines[0].count("\n") <= MAX_YAML_LENGTH:
        starts = [line.start + match.start() for match in re.finditer(r"(?m)^(?=.)", lines[0])]
        safe = (
            value is not None and " " in value.text and value.text[0] not in "\"'[{" and written[0].isalnum()
        )
        fix = Fix("Indent the line", tuple(Edit(Span(start, start), " " * depth) for start in starts), safe)
    cause = "A value that goes on over several lines without enough indentation is invalid YAML"
    return FaultKind.INVALID_YAML.at(span, cause, "Indent this line.", fix=fix)


def _value_at(text: str, line: Span) -> _Value | None:
    """The value that is written on this line, or that the line continues."""
    owner, lead, depth = None, None, len(text)
    for _ in range(_LINES_TO_LOOK_BACK):
        written = line.of(text)
        indent = len(written) - len(written.lstrip(" "))
        if written.strip() and indent < depth:
            depth = indent
            match = _LEAD.match(written)
            if match and lead and not _is_prose(text, line, match):
                break
            if match:
                owner, lead = line, match
        if not line.start or not depth:
            break
        line = line_around(text, line.start - 1)
    if owner is None or lead is None:
        return None
    reach = len(lead["indent"]) - (2 if lead["key"] is None else 0)
    rest = re.compile(rf"\s*(.*(?:\n(?:[ \t\r]*\n)* {{{reach + 1}}}.*)*)").match(
        text, owner.start + lead.end()
    )
    assert rest is not None
    written = rest[1].rstrip()
    return _Value(Span(rest.start(1), rest.start(1) + len(written)), written) if written else None


def _is_prose(text: str, line: Span, lead: re.Match[str]) -> bool:
    """Whether the entry holds running text, in which a later `Note: ...` is no key."""
    if own := text[line.start + lead.end() : line.end].strip():
        return not own.startswith("#")
    below = line_around(text, len(text) - len(text[line.end :].lstrip())).of(text).strip()
    return not below.startswith("#") and not _LEAD.match(below)
