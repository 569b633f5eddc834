"""Where Rust, in which several agents are written, treats text otherwise than Python."""

# White space short of a line feed, for use in a pattern. Python's also takes in four control characters.
BLANK = r"[^\S\n\x1c-\x1f]"
