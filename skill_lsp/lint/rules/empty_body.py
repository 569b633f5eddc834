"""The skill has no instructions, and the agent requires some.

ShadowCode skips any skill with a blank body. cmagent requires one even where `command-dispatch` means that no
model reads it.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("shadowcode", sample(body=""), sample())
