"""The rules for faults that are found in decoding fields by their agent's schema."""

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, register
from skill_lsp.text.faults import FaultKind

register(
    Rule(
        "field-too-long",
        """A value is longer than the agent allows.

Each agent counts in its own unit: characters, UTF-8 bytes or UTF-16 units. 400 Chinese characters are 1,200
bytes. Some agents skip the skill, and others cut the text.
""",
        Example(
            "standard",
            sample(description="Prints tide times. " * 60),
            sample(),
            described_as="A description of 1,139 characters.",
        ),
        reports=FaultKind.FIELD_TOO_LONG,
    )
)

register(
    Rule(
        "invalid-name",
        """The name has characters or words that the agent does not accept.

Lower-case letters and digits, with single hyphens between words, suit every agent. Where `name` is absent,
some agents apply the same rules to the folder's name. The fix changes the skill's command, so it is unsafe.
""",
        Example("standard", sample(name="Tide_Table"), sample()),
        reports=FaultKind.INVALID_NAME,
    )
)

register(
    Rule(
        "invalid-value",
        """A value is not one of those that the field allows.

The agent ignores the field, or skips the skill.
""",
        Example("shadowcode", sample("mode: reveiw"), sample("mode: review")),
        reports=FaultKind.INVALID_VALUE,
    )
)

register(
    Rule(
        "missing-field",
        """A field that the agent requires is absent or empty.

The specification requires `name` and `description`. Some agents fall back on the folder's name and the first
line of the body, and are not reported.
""",
        Example("standard", "---\nname: tide-table\n---\nList the next tides.\n", sample()),
        reports=FaultKind.MISSING_FIELD,
    )
)

register(
    Rule(
        "name-folder-mismatch",
        """`name` differs from the name of the skill's folder.

The specification requires them to be equal, and some agents skip the skill if they are not. The fix changes
`name`, and is unsafe. In an editor, renaming the skill changes both.
""",
        Example("standard", sample(name="tides"), sample()),
        reports=FaultKind.NAME_FOLDER_MISMATCH,
    )
)

register(
    Rule(
        "refused-field",
        """The agent skips any skill that has this field.

ShadowCode refuses `model`, `hooks`, `allowed-tools` and `permission-mode` in its own folders and in
`.agents/skills`, so as not to ignore a constraint silently. It also drops a skill with `user-invocable:
false`.
""",
        Example("shadowcode", sample("model: haiku"), sample()),
        reports=FaultKind.REFUSED_FIELD,
    )
)

register(
    Rule(
        "wrong-type",
        """YAML gives a value a type that the field does not take.

Without quotes, `2048` is a number, `[file]` is a list and `1.10` becomes `1.1`, while `no` and `"false"` are
text and not booleans. Values are typed as each agent's own parser types them. Quoting is a safe fix, unless
an agent already acts on the value as it typed it.
""",
        Example("shadowcode", sample("alias: 2048"), sample('alias: "2048"')),
        reports=FaultKind.WRONG_TYPE,
    )
)
