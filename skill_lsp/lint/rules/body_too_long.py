"""The agent reads only the start of this body.

The finding is on the line where the agent stops. The last steps, often the checks and warnings, never reach
the model. Move detail to files beside the skill, and link to them.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "shadowcode", sample(body="Read the next gauge.\n" * 2000), sample(), told="A body of 42,000 bytes."
)
