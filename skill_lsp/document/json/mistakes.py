"""The ways in which text can fail to be JSON. No message quotes the text, which may hold credentials."""

from enum import Enum

from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.limits import MAX_JSON_DEPTH, MAX_JSON_LENGTH

_REMOVE = "Remove it."
_STRAIGHT_QUOTES = 'Use straight double quotes (`"`).'


class Mistake(Enum):
    """Each has a cause, a remedy and, if the repair can be certain, the title of its fix."""

    BYTE_ORDER_MARK = (
        "The file starts with a byte order mark",
        "Save it as UTF-8 without one.",
        "Remove the byte order mark",
    )
    COMMENT = "JSON does not allow a comment", _REMOVE, "Remove the comment"
    HASH_COMMENT = "JSON does not allow a comment that starts with `#`", _REMOVE, "Remove the comment"
    TRAILING_COMMA = "JSON does not allow a trailing comma", _REMOVE, "Remove the comma"
    MISSING_COMMA = "A comma is missing before this", "Add it.", "Add a comma"
    SINGLE_QUOTES = "JSON does not allow single quotes", _STRAIGHT_QUOTES, "Use double quotes"
    CURLY_QUOTES = "JSON does not allow curly quotes around a string", _STRAIGHT_QUOTES, "Use straight quotes"
    UNQUOTED_KEY = "This key has no quotes", "Put it in double quotes.", "Quote the key"
    SPECIAL_SPACE = (
        "JSON does not allow a special space, such as a non-breaking one",
        "Use an ordinary space.",
        "Use an ordinary space",
    )
    CONTROL_CHARACTER = (
        "JSON does not allow a tab or another control character in a string",
        "Write it as an escape, such as `\\t`.",
        "Escape the character",
    )
    BAD_ESCAPE = (
        "This backslash does not start an escape that JSON has",
        "Write `\\\\` for a backslash, or use `/` in a path.",
        "Double the backslash",
    )
    ESCAPED_APOSTROPHE = "JSON does not allow a backslash before `'`", _REMOVE, "Remove the backslash"
    MISSPELT_LITERAL = (
        "This is not how JSON spells `true`, `false` or `null`",
        "Write one of those, in lower case.",
        "Use JSON's spelling",
    )

    NAN = "JSON does not allow the number `NaN`", _REMOVE
    INFINITY = "JSON does not allow the number `Infinity`", _REMOVE
    BAD_NUMBER = (
        "This is not a number as JSON writes them",
        "Write it like `0.5` or `12`, or put it in quotes.",
    )
    UNQUOTED_TEXT = "This text has no quotes", "Put it in double quotes."
    INNER_QUOTE = (
        "The string ends at this quote, and more text follows",
        'Write `\\"` for a quote in a string.',
    )
    UNCLOSED_STRING = "This string does not end on its line", "Close it, and write `\\n` for a line break."
    UNCLOSED_COMMENT = "This comment is never closed", _REMOVE
    UNCLOSED_BRACKET = "This bracket is never closed", "Add the closing bracket."
    WRONG_BRACKET = (
        "This bracket does not match the one that is open",
        "Close `{` with `}`, and `[` with `]`.",
    )
    EXTRA_COMMA = "There is nothing before this comma", _REMOVE
    MISSING_KEY = "A key is missing before this", 'Write `"key": value` between braces.'
    MISSING_COLON = "This key has no colon after it", "Put `:` between the key and its value."
    MISSING_VALUE = "A value is missing before this", "Add it."
    MISPLACED_COLON = "This colon does not follow a key", "Keys and their values go between `{` and `}`."
    EXTRA_TEXT = "More follows the end of the JSON", "Remove it, or the bracket that closes too early."
    EMPTY = "The file holds no JSON", "Write `{}` at least."
    MERGE_CONFLICT = "The file has an unresolved merge conflict", "Resolve it."
    CODE_FENCE = "JSON does not allow a Markdown code fence", _REMOVE
    UTF_16 = "The file is UTF-16", "Save it as UTF-8."

    TOO_LONG = f"The JSON is longer than {MAX_JSON_LENGTH:,} characters", "Simplify it."
    TOO_DEEP = f"The JSON nests more than {MAX_JSON_DEPTH} levels deep", "Simplify it."

    def __init__(self, cause: str, remedy: str, fix_title: str = "") -> None:
        self.cause = cause
        self.remedy = remedy
        self.fix_title = fix_title

    def at(self, span: Span, edits: tuple[Edit, ...] = ()) -> Fault:
        is_limit = self in (Mistake.TOO_LONG, Mistake.TOO_DEEP)
        kind = FaultKind.LIMIT_EXCEEDED if is_limit else FaultKind.MALFORMED_AGENT_CONFIG
        # Removing a comment loses what it says.
        is_safe = self not in (Mistake.COMMENT, Mistake.HASH_COMMENT)
        fix = Fix(self.fix_title, edits, is_safe) if edits else None
        return kind.at(span, self.cause, self.remedy, fix=fix)
