"""Rules about what happens to a skill's files when git checks them out on another system."""

from skill_lsp.lint.rules.checkout import link_as_text, unportable_name
