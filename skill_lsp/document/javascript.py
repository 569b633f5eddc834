"""Where JavaScript, in which several agents are written, treats text otherwise than Python."""

SPACES = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
# JavaScript's `\s`, for use in a pattern.
SPACE = f"[{SPACES}]"


def trim(text: str) -> str:
    return text.strip(SPACES)
