"""Rules about arguments and variables in the body."""

from skill_lsp.lint.rules.placeholders import (
    accidental_placeholder,
    invalid_argument,
    miscounted_argument,
    misspelt_placeholder,
    unexpanded_placeholder,
    unknown_variable,
    unused_argument,
)
