"""Something comes before the frontmatter.

Most agents look for `---` only at the very start of the file. After a blank line, a title or a comment, they
see no frontmatter.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", "# Tides\n\n" + sample(), sample())
