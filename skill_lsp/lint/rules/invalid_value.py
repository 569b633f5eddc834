"""A value is not one of those that the field allows.

The agent ignores the field, or skips the skill.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("shadowcode", sample("mode: reveiw"), sample("mode: review"))
