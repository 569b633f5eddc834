"""Where JavaScript, in which several agents are written, treats text differently from Python."""

SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
# JavaScript's `\s`, for use in a pattern.
SPACE = f"[{SPACES}]"


def trim(text: str) -> str:
    return text.strip(SPACES)


def to_string(value: object) -> str:
    """JavaScript's `String(value)`."""
    if isinstance(value, list):
        return ",".join("" if item is None else to_string(item) for item in value)
    if isinstance(value, dict):
        return "[object Object]"
    if isinstance(value, bool):
        return str(value).lower()
    return _number_text(value) if isinstance(value, int | float) else str(value)


def _number_text(number: float) -> str:
    from decimal import Decimal

    # The fewest digits that give back the nearest double. Too large an integer becomes infinite.
    shortest = Decimal(repr(float(Decimal(number)))).normalize()
    if not shortest.is_finite():
        return str(shortest)
    return "0" if not shortest else format(shortest, "f" if -7 < shortest.adjusted() < 21 else "e")


_BEFORE_LETTERS = {
    ord(character): rank for rank, character in enumerate(" _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789")
}


def locale_order(text: str) -> tuple[str, str]:
    """A sort key like `localeCompare`: punctuation, digits, then letters. Case and accents break ties."""
    letters = text.lower()
    if not letters.isascii():
        import unicodedata

        letters = "".join(c for c in unicodedata.normalize("NFD", letters) if not unicodedata.combining(c))
    return letters.translate(_BEFORE_LETTERS), text.swapcase()
