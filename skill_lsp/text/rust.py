"""Where Rust, in which several agents are written, treats text differently from Python."""

# White space other than a line feed, for a pattern. Python's `\s` also matches four control characters.
BLANK = r"[^\S\n\x1c-\x1f]"
