"""Rules about inline shell."""

from skill_lsp.lint.rules.shell import accidental_shell, failing_shell, inert_shell, unapproved_shell
