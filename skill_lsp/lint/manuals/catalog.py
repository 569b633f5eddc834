"""The rules for faults that are found in arranging an agent's skills."""

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, register
from skill_lsp.text.faults import FaultKind

register(
    Rule(
        "builtin-collision",
        """The skill has the name of one of the agent's own commands or skills.

In some agents the built-in wins, and the skill has no command: that is an error. In others the skill takes
the built-in's place, or is given another command: that is a warning.
""",
        Example(
            "cmagent",
            {"help/SKILL.md": sample("user-invocable: true", name="help")},
            sample("user-invocable: true"),
        ),
        reports=FaultKind.BUILTIN_COLLISION,
    )
)

register(
    Rule(
        "name-collision",
        """Two skills share one name or command.

The message says what the agent does: hide one, keep either at random, number the second command, or refuse
the command as ambiguous. Both files get a finding that points at the other. Identical copies, and a skill
that overrides one from another scope, are info. Two links to one file are one skill.
""",
        Example(
            "infer",
            {
                "tide-table/SKILL.md": sample(),
                "../../.agents/skills/tide-table/SKILL.md": sample(body="List the tides in feet."),
            },
            sample(),
        ),
        reports=FaultKind.NAME_COLLISION,
    )
)

register(
    Rule(
        "too-many-skills",
        """There are more skills than the agent will load.

ShadowCode reads at most 256 skill and command files, and 2,000,000 bytes, from a project. There is one
finding, on the first file that is left out.
""",
        Example(
            "shadowcode",
            {f"../commands/zone-{n}.md": "List the tides.\n" for n in range(257)},
            sample(),
            described_as="257 command files.",
        ),
        reports=FaultKind.TOO_MANY_SKILLS,
    )
)
