"""`name` differs from the name of the skill's folder.

The specification requires them to be equal, and some agents skip the skill if they are not. The fix changes
`name`, and is unsafe. In an editor, renaming the skill changes both.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", sample(name="tides"), sample())
