"""The filler in the skeleton that completion writes, which the linter reports until it is replaced."""

FILLER_DESCRIPTION = "What the skill does. Use when the user asks for it."
FILLER_STEPS = ("1. Say what to do first.", "2. Say how to check the result.")
