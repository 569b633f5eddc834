"""Rules about where a skill is, and how it fits among the others."""

from skill_lsp.lint.rules.placement import (
    catalog_over_budget,
    drifted_copy,
    misplaced_skill,
    needs_large_model,
    sample_skill,
    similar_descriptions,
    wrong_file_name,
)
