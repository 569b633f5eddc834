"""The name has characters or words that the agent does not accept.

Lower-case letters and digits, with single hyphens between words, suit every agent. Where `name` is absent,
some agents hold the folder's name to the same rules. The fix changes the skill's command, so it is unsafe.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", sample(name="Tide_Table"), sample())
