"""An agent's own settings or manifest cannot be parsed, or the agent ignores all of it.

skill-lsp reads these files for extra skill folders, disabled skills and plugins' names. It carries on as if
the file were empty. The agent may do the same, or may refuse to start. Claude Code ignores a settings file
that has a comment, a trailing comma or a value of the wrong kind. The finding shows none of the file's text.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "infer",
    {"tide-table/SKILL.md": sample(), "../config.yaml": "agent: [skills\n"},
    {"tide-table/SKILL.md": sample(), "../config.yaml": "agent:\n  skills:\n    enabled: true\n"},
)
