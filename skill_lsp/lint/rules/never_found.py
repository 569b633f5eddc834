"""The skill is in the agent's folder, but not where the agent looks.

The file may be named `skill.md`, lie in a category folder, have no folder of its own, be hidden, be inside
another skill, or be behind a link that the agent does not follow or that leads nowhere. No agent reports any
of these.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("infer", {"marine/tide-table/SKILL.md": sample()}, sample())
