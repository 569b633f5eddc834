"""A value is longer than the agent allows.

Each agent counts in its own unit: characters, UTF-8 bytes or UTF-16 units. 400 Chinese characters are 1,200
bytes. Some agents skip the skill, and others cut the text.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "standard",
    sample(description="Prints tide times. " * 60),
    sample(),
    told="A description of 1,139 characters.",
)
