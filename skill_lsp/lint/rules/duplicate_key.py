"""A key is given twice in one map.

YAML forbids it. Some agents skip the skill, and the others keep only the last value.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", sample("description: Prints tide heights."), sample())
