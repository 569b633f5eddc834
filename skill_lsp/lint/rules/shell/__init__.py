"""Rules about inline shell."""

from skill_lsp.lint.rules.shell import (
    accidental_shell,
    failing_shell,
    inert_shell,
    limit_exceeded,
    unapproved_shell,
)
