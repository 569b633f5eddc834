"""The file has no frontmatter.

Most agents skip such a file. For those that load it, the finding is info, since the model has no description
to choose it by.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", "# Tide table\n\nList the next tides.\n", sample())
