"""The frontmatter has no closing `---`.

The agent skips the skill, or takes the fields for part of the body.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", sample().replace("\n---", "\n"), sample())
