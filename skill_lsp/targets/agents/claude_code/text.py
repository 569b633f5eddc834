"""How Claude Code turns frontmatter values into the text that it uses."""

import re
from collections.abc import Mapping

from skill_lsp.text.javascript import SPACE, SPACES, to_string, trim
from skill_lsp.text.terminal_codes import TERMINAL_CODE
from skill_lsp.text.units import cut, measure

# The most of one skill's text that the model's listing takes, unless a setting says otherwise.
_LISTED_LENGTH = 1536
_FALLBACK_LENGTH = 100
# Characters that Python calls printable, although they show as nothing.
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef"
_INVISIBLE = rf"[\p{{C}}\u2028\u2029{_BLANKS}]"
# Invisible characters that shape an emoji, or join letters in Arabic and the scripts of India.
_SHAPING = (
    r"(?<=\p{Emoji})(?<![\p{Emoji_Presentation}#*0-9])\ufe0f|(?<=[#*0-9])\ufe0f(?=\u20e3)"
    r"|(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})"
    r"|(?<=[\u0620-\u06ff\u0900-\u0dff])[\u200c\u200d](?=[\u0620-\u06ff\u0900-\u0dff])"
)


def first_line(text: str, start: int) -> str:
    """What stands in for a missing description: the body's first line, without a heading's marks."""
    found = re.compile(f"[^{SPACES}].*").search(text, start)
    line = trim(found[0]) if found else ""
    if heading := re.fullmatch(rf"#++{SPACE}++([^\r\u2028\u2029]+)", line):
        line = heading[1]
    if measure(line, "utf-16") <= _FALLBACK_LENGTH:
        return line
    kept = cut(line, _FALLBACK_LENGTH - 3, "utf-16")
    # Half of a surrogate pair is left in, and shows as a space.
    return kept + " " * (_FALLBACK_LENGTH - 3 - measure(kept, "utf-16")) + "..."


def displayed(text: str) -> str:
    """On one line, with each run of invisible characters as a space."""
    if not text.isprintable():
        text = re.sub("[\t\n\r]+", " ", re.sub(TERMINAL_CODE, "", text))
    if _is_plain(text):
        return text
    import regex

    return regex.sub(f"(?:(?!{_SHAPING}){_INVISIBLE})+", " ", text)


def listed_text(description: str, fields: Mapping[str, object]) -> str:
    """What the model's listing says of a skill, before any cut."""
    if when := fields.get("when_to_use"):
        description += f" - {displayed(to_string(when))}"
    return description.replace("<", "&lt;").replace(">", "&gt;")


def listed_limit(settings: Mapping[str, object]) -> int:
    return int(positive(settings.get("skillListingMaxDescChars")) or _LISTED_LENGTH)


def positive(value: object) -> float | None:
    return value if isinstance(value, int | float) and 0 < value < 2**31 else None


def refused_character(name: str) -> str | None:
    """The first character that a name may not have. A single space between words is allowed."""
    if found := re.search(r"[<>\ufffc]|[^\S ]|^ | $| (?= )", name):
        return found[0]
    if _is_plain(name):
        return None
    import regex

    invisible = regex.search(_INVISIBLE, name)
    return invisible[0] if invisible else None


def _is_plain(text: str) -> bool:
    """Whether the text surely has nothing invisible. Only `regex`, slow to import, knows recent Unicode."""
    return text.isprintable() and (text.isascii() or not re.search(f"[{_BLANKS}]", text))
