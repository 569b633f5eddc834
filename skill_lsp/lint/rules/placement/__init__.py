"""Rules about where a skill is, and how it fits among the others."""

from skill_lsp.lint.rules.placement import (
    catalog_over_budget,
    misplaced_skill,
    similar_descriptions,
    wrong_file_name,
)
