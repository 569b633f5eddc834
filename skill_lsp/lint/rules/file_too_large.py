"""The file is larger than the agent will load.

Move reference material to files beside the skill, which the model can read when it needs them.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "shadowcode", sample(body="Read the next gauge.\n" * 4000), sample(), told="A file of 84,000 bytes."
)
