"""Two skills answer to one name or command.

The message says what the agent does: hide one, keep either at random, number the second command, or refuse
the command as ambiguous. Both files get a finding that points at the other. Identical copies, and a skill
that overrides one from another scope, are info. Two links to one file are one skill.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "infer",
    {
        "tide-table/SKILL.md": sample(),
        "../../.agents/skills/tide-table/SKILL.md": sample(body="List the tides in feet."),
    },
    sample(),
)
