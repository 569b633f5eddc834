"""The skill has the name of one of the agent's own commands or skills.

In some agents the built-in wins, and the skill has no command: that is an error. In others the skill takes
the built-in's place, or is given another command: that is a warning.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "cmagent", {"help/SKILL.md": sample("user-invocable: true", name="help")}, sample("user-invocable: true")
)
