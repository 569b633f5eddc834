"""Each format has `render`, which gives the result of a check as lines of text, some at a time."""
