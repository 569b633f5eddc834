"""The rules for faults that are found in finding and parsing the frontmatter."""

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, register
from skill_lsp.text.faults import FaultKind

register(
    Rule(
        "byte-order-mark",
        """An invisible byte order mark comes before the frontmatter.

Some Windows editors put U+FEFF at the start of a UTF-8 file. An agent that expects `---` as the very first
characters then sees no frontmatter. The fix is safe.
""",
        Example(
            "codex", "\ufeff" + sample(), sample(), described_as='A valid skill, saved as "UTF-8 with BOM".'
        ),
        reports=FaultKind.BYTE_ORDER_MARK,
    )
)

register(
    Rule(
        "duplicate-key",
        """A key is given twice in one map.

YAML forbids it. Some agents skip the skill, and the others keep only the last value.
""",
        Example("standard", sample("description: Prints tide heights."), sample()),
        reports=FaultKind.DUPLICATE_KEY,
    )
)

register(
    Rule(
        "early-fence",
        """Three dashes inside the frontmatter end it too soon.

Some agents end the frontmatter at the first `---` that they meet, even in the middle of a line or inside
quotes. The value is cut there, and any later fields become part of the body.
""",
        Example(
            "infer",
            sample(description="Prints tides --- high and low."),
            sample(description="Prints tides, high and low."),
        ),
        reports=FaultKind.EARLY_FENCE,
    )
)

register(
    Rule(
        "invalid-yaml",
        """The frontmatter is not valid YAML.

The usual causes are `: ` in an unquoted value; a value that starts with `*`, `[`, `@` or a backtick; a tab;
quotes inside quotes; a key that is indented too far; and a second line that is not indented. The message
names the cause.

Some agents skip the skill, and some load it without its fields, so that `disable-model-invocation` is lost
too. Others repair certain mistakes, and then the finding is info. Quoting a value is a safe fix, unless an
agent would then read other text than it does now.
""",
        Example(
            "standard",
            sample(description="Prints two values: height and time."),
            sample(description='"Prints two values: height and time."'),
        ),
        reports=FaultKind.INVALID_YAML,
    )
)

register(
    Rule(
        "late-frontmatter",
        """Something comes before the frontmatter.

Most agents look for `---` only at the very start of the file. After a blank line, a title or a comment, they
see no frontmatter.
""",
        Example("standard", "# Tides\n\n" + sample(), sample()),
        reports=FaultKind.LATE_FRONTMATTER,
    )
)

register(
    Rule(
        "malformed-fence",
        """A line that should be `---` is something else.

Four dashes, an em dash from a word processor, `...`, or for some agents a space after the dashes, is not a
fence.
""",
        Example("standard", sample().replace("\n---", "\n----"), sample()),
        reports=FaultKind.MALFORMED_FENCE,
    )
)

register(
    Rule(
        "missing-frontmatter",
        """The file has no frontmatter.

Most agents skip such a file. For those that load it, the finding is info, since the model has no description
to choose it by.
""",
        Example("standard", "# Tide table\n\nList the next tides.\n", sample()),
        reports=FaultKind.MISSING_FRONTMATTER,
    )
)

register(
    Rule(
        "unclosed-frontmatter",
        """The frontmatter has no closing `---`.

The agent skips the skill, or takes the fields for part of the body.
""",
        Example("standard", sample().replace("\n---", "\n"), sample()),
        reports=FaultKind.UNCLOSED_FRONTMATTER,
    )
)

register(
    Rule(
        "unportable-yaml",
        """The YAML is valid, but the specification's reference validator refuses it.

`skills-ref` reads a subset of YAML that has no brackets, anchors or tags. Agents accept them, so this matters
only if you run that validator too. The exception is a `metadata` that starts on its key's line: OpenClaw
reads that line as JSON5, and ignores the skill's requirements if it is not.
""",
        Example(
            "standard",
            sample("metadata: {team: harbour-office}"),
            sample("metadata:\n  team: harbour-office"),
        ),
        reports=FaultKind.UNPORTABLE_YAML,
    )
)
