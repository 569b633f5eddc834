"""A `skill-lsp: ignore` comment silences nothing.

The finding has gone, or the rule's id is misspelt. Left in place, the comment would hide the next real
finding. A rule that is switched off is not reported.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "standard", sample("# skill-lsp: ignore[unknown-field]\nlicense: MIT"), sample("license: MIT")
)
