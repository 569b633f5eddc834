"""Three dashes inside the frontmatter end it too soon.

Some agents end the frontmatter at the first `---` that they meet, even in the middle of a line or inside
quotes. The value is cut there, and any later fields become part of the body.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "infer",
    sample(description="Prints tides --- high and low."),
    sample(description="Prints tides, high and low."),
)
