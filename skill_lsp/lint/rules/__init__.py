"""Rules that look for a fault themselves: one module for each, in a folder for each subject."""

from skill_lsp.lint.rules import (
    checkout,
    fields,
    links,
    names,
    placeholders,
    placement,
    prose,
    risks,
    scripts,
    shell,
    tools,
)
