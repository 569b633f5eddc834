"""There are more skills than the agent will load.

ShadowCode reads at most 256 skill and command files, and 2,000,000 bytes, from a project. There is one
finding, on the first file that is left out.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "shadowcode",
    {f"../commands/zone-{n}.md": "List the tides.\n" for n in range(257)},
    sample(),
    told="257 command files.",
)
