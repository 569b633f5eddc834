"""A line that should be `---` is something else.

Four dashes, an em dash from a word processor, `...`, or for some agents a space after the dashes, is not a
fence.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", sample().replace("\n---", "\n----"), sample())
