"""The frontmatter is not valid YAML.

The usual causes are `: ` in an unquoted value; a value that starts with `*`, `[`, `@` or a backtick; a tab;
quotes inside quotes; a key that is indented too far; and a second line that is not indented. The message
names the cause.

Some agents skip the skill, and some load it without its fields, so that `disable-model-invocation` is lost
too. Others repair certain mistakes, and then the finding is info. Quoting a value is a safe fix, unless an
agent would then read other text than it does now.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "standard",
    sample(description="Prints two values: height and time."),
    sample(description='"Prints two values: height and time."'),
)
