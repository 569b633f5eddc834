"""The agent skips any skill that has this field.

ShadowCode refuses `model`, `hooks`, `allowed-tools` and `permission-mode` in its own folders and in
`.agents/skills`, so as not to ignore a constraint silently. It also drops a skill with `user-invocable:
false`.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("shadowcode", sample("model: haiku"), sample())
