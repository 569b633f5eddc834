"""Rules about links and paths to other files."""

from skill_lsp.lint.rules.links import (
    backslash_path,
    broken_anchor,
    broken_link,
    broken_reference_link,
    dropped_link,
    home_path,
    link_leaves_skill,
    missing_file,
    missing_resource,
    unattached_file,
)
