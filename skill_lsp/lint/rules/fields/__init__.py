"""Rules about the keys and values of the frontmatter."""

from skill_lsp.lint.rules.fields import (
    comment_cuts_value,
    ignored_field,
    invalid_glob,
    invalid_regex,
    misplaced_field,
    missing_companion,
    misspelt_field,
    second_frontmatter,
    unknown_field,
    unreachable_skill,
)
