"""A field that the agent requires is absent or empty.

The specification requires `name` and `description`. Some agents fall back on the folder's name and the first
line of the body, and are not reported.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", "---\nname: tide-table\n---\nList the next tides.\n", sample())
