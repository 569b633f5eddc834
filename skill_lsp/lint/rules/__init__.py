"""Rules that look for a fault themselves: one module for each, in a folder for each subject."""

from skill_lsp.lint.rules import fields, links, placeholders, placement, prose, risks, shell, tools
